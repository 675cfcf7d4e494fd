import type { CandidateStep } from './candidate-step';
import type { LinkOptions } from './inference';

export interface LinkGraph extends LinkOptions {
  candidates: CandidateStep[];
  /** The lead of each group. `predecessors` refers to these. */
  steps: CandidateStep[];
  /** For each option, the member of its predecessor's group that it follows, by its place among the candidates. */
  members: Int32Array;
  weights: Float64Array;
}
