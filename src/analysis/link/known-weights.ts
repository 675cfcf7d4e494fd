// A case is linked twice, and twice more for each rule. Most steps have the same options each time, and keep their weights.
import type { CandidateGroup, CandidateStep } from './candidate-step';
import type { LinkGraph } from './link-graph';

/** A graph takes about two kilobytes for each candidate, so a larger one is not kept. */
const MAX_CANDIDATES = 50_000;

/**
 * Gives the weights of a step's options, unless its group or any of its predecessors has changed.
 * It must be asked about each lead in turn, once that group has its pace.
 */
type WeightFinder = (step: CandidateStep, predecessors: CandidateStep[]) => number[] | undefined;

/** The weights of the latest graph. It serves one context, whatever rules are applied to that. */
export class KnownWeights {
  private graph?: LinkGraph;

  keep(graph: LinkGraph): void {
    this.graph = graph.candidates.length <= MAX_CANDIDATES ? graph : undefined;
  }

  /** For a new graph with so many candidates. */
  createFinder(count: number): WeightFinder | undefined {
    const { graph } = this;
    if (!graph) return undefined;
    const positions = new Map(graph.steps.map(({ burst }, position) => [burst, position]));
    /** By the place of each new candidate whose group has not changed: the old one. */
    const unchanged = new Array<CandidateStep | undefined>(count).fill(undefined);
    return (step, predecessors) => {
      const position = positions.get(step.burst);
      if (position === undefined) return undefined;
      const { group } = graph.steps[position];
      if (!isSameGroup(group, step.group)) return undefined;
      step.group.members.forEach(({ place }, i) => (unchanged[place] = group.members[i]));
      // The first option is to follow nothing.
      const from = graph.offsets[position];
      const to = graph.offsets[position + 1];
      if (to - from !== 1 + predecessors.length) return undefined;
      const isSame = predecessors.every(({ place }, i) => unchanged[place] === graph.members[from + 1 + i]);
      return isSame ? graph.weights.slice(from, to) : undefined;
    };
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
