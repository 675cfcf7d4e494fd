// A case is linked twice, and twice more for each rule. Most steps have the same options each time, and keep their weights.
import { NONE } from '../../table/columns';
import { maxBy } from '../../table/order';
import type { CandidateGroup, CandidateStep } from './candidate-step';
import type { LinkGraph } from './link-graph';

/** A graph takes about a kilobyte for each candidate, so a larger one is not kept. */
const MAX_CANDIDATES = 50_000;

/** The latest graph of each of the two linkings. They serve one context, whatever rules are applied to that. */
export class KnownWeights {
  private graphs: LinkGraph[] = [];

  keep(graph: LinkGraph): void {
    this.graphs = graph.candidates.length <= MAX_CANDIDATES ? [graph, ...this.graphs.slice(0, 1)] : [];
  }

  /** For a new graph with so many candidates, the known one that is nearest in size. */
  findAlike(count: number): KnownGraph | undefined {
    const graph = maxBy(this.graphs, ({ candidates }) => -Math.abs(candidates.length - count));
    return graph && new KnownGraph(graph, count);
  }
}

export class KnownGraph {
  /** By burst. */
  readonly candidates = new Map<number, CandidateStep>();
  /** For each old lead, by its place among the candidates, its place among the steps. */
  private readonly positions: Int32Array;
  /** By the place of each new candidate whose group has not changed: its old place. */
  private readonly unchanged: Int32Array;

  constructor(
    private readonly graph: LinkGraph,
    count: number,
  ) {
    for (const candidate of graph.candidates) this.candidates.set(candidate.burst, candidate);
    this.positions = new Int32Array(graph.candidates.length);
    graph.steps.forEach(({ place }, position) => (this.positions[place] = position));
    this.unchanged = new Int32Array(count).fill(NONE);
  }

  /**
   * The weights of a step's options, unless its group or any of its predecessors has changed.
   * It must be asked about each lead in turn, once that group has its pace.
   */
  findWeights(step: CandidateStep, predecessors: CandidateStep[]): Float64Array | undefined {
    const { graph, unchanged } = this;
    const group = this.candidates.get(step.burst)?.group;
    if (!group || !isSameGroup(group, step.group)) return undefined;
    step.group.members.forEach(({ place }, i) => (unchanged[place] = group.members[i].place));
    // The first option is to follow nothing.
    const from = graph.offsets[this.positions[group.lead.place]];
    const to = graph.offsets[this.positions[group.lead.place] + 1];
    if (to - from !== 1 + predecessors.length) return undefined;
    const isSame = predecessors.every(({ place }, i) => unchanged[place] === graph.members[from + 1 + i]);
    return isSame ? graph.weights.subarray(from, to) : undefined;
  }
}

const isSameGroup = (a: CandidateGroup, b: CandidateGroup): boolean =>
  a.pace === b.pace &&
  a.members.length === b.members.length &&
  a.members.every((member, i) => isSameCandidate(member, b.members[i]));

/** All else follows from the burst. Which of its entities are shared depends on the other candidates. */
const isSameCandidate = (a: CandidateStep, b: CandidateStep): boolean =>
  a.burst === b.burst &&
  a.entities.length === b.entities.length &&
  a.entities.every(({ id, rarity }, i) => id === b.entities[i].id && rarity === b.entities[i].rarity);
