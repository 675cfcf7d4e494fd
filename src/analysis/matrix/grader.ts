import type { ComputeBackend } from '../../compute/backend';
import type { MatrixSettings } from '../../model/matrix';

/** Some threats' A and E in features of their own, from telemetry. */
export interface MeasuredBlock {
  /** The rows that it replaces. */
  rows: number[];
  features: number;
  A: Float32Array;
  E: Float32Array;
}

/** Matrices are flat, row after row. */
export interface GraInput extends MatrixSettings {
  threats: number;
  devices: number;
  features: number;
  /** Each threat's mean features. */
  A: Float32Array;
  /** Each device's mean features when normal. */
  E: Float32Array;
  /** Added to each distance: the threat's own feature, which would otherwise make A and E as wide as the threats are many. */
  novelty?: Float32Array;
  blocks?: MeasuredBlock[];
  /** Scales each distance. */
  exposure?: Float32Array;
  /** Limits the row mean of Eq. 6, which would otherwise erase a whole row's size. */
  meanBounds?: [floor: number, ceiling: number];
}

export interface GraResult {
  backend: ComputeBackend;
  /** Algorithm 1, before exposure. */
  distances: Float32Array;
  /** Eq. 5. */
  normalised: Float32Array;
  /** Eq. 7. */
  grades: Float32Array;
  /** The grade of a cell that equals its row's mean. */
  neutralGrade: number;
}

/** Passed in, so that the page can run tfjs on another thread while a file is still being read. */
export type Grader = (input: GraInput) => Promise<GraResult>;
