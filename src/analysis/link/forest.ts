// Stage 4: from bursts to the best forest of linked steps.
import { NONE } from '../../table/columns';
import { BENEFIT_OF_DOUBT } from '../constants';
import type { AnalysisContext } from '../context';
import { createFeatureVector, computeWeightedSum } from '../evidence/features';
import {
  addLinkFeatures,
  addStartFeatures,
  computeStepFeatures,
  measureNearbyActivity,
  LINK_FEATURES,
  createLink,
  weighSuppliedCell,
} from '../evidence/link';
import { createCandidates, type CandidateStep } from './candidates';
import type { CandidateGroup } from './groups';
import { findBestForest, type LinkOptions } from './inference';
import { listPredecessors } from './predecessors';
import type { NetworkRoutes } from './routes';
import type { Link, Step } from './step';

/** Connected steps, in order of time. */
export interface StepTree {
  steps: Step[];
  links: Link[];
  /** Its part in earlier cases, from the site's memory, with the links from there into this case. */
  earlier?: StepTree;
}

export interface LinkGraph extends LinkOptions {
  candidates: CandidateStep[];
  /** The lead of each group. `predecessors` refers to these. */
  steps: CandidateStep[];
  /** For each option, the member of its predecessor's group that it follows. */
  members: (CandidateStep | undefined)[];
}

/** `observe` is shown each option's features, for fitting. */
export function buildLinkGraph(
  context: AnalysisContext,
  routes: NetworkRoutes,
  bursts: Uint32Array,
  observe?: (x: Float64Array) => void,
): LinkGraph {
  const candidates = createCandidates(context, bursts);
  const graph = {
    candidates,
    steps: [] as CandidateStep[],
    members: [] as LinkGraph['members'],
    offsets: [0],
    predecessors: [] as number[],
    weights: [] as number[],
  };
  const positions = new Map<CandidateStep, number>();
  const common = createFeatureVector(LINK_FEATURES);
  const x = createFeatureVector(LINK_FEATURES);
  function addOption(member: CandidateStep | undefined, supplied: number): void {
    observe?.(x);
    graph.members.push(member);
    graph.predecessors.push(member ? (positions.get(member.group.lead) ?? NONE) : NONE);
    graph.weights.push(computeWeightedSum(context.weights.link, x) + supplied);
  }
  for (const { step, predecessors } of listPredecessors(context, routes, candidates)) {
    const nearby = measureNearbyActivity(context, step, predecessors);
    step.group.pace = nearby.pace;
    computeStepFeatures(step, nearby, common);
    x.set(common);
    addStartFeatures(context, routes, step, x);
    addOption(undefined, weighSuppliedCell(context, step, step.actor));
    for (const other of predecessors) {
      x.set(common);
      addLinkFeatures(context, routes, other, step, nearby, x);
      addOption(other, weighSuppliedCell(context, other, step.actor));
    }
    positions.set(step, graph.steps.push(step) - 1);
    graph.offsets.push(graph.weights.length);
  }
  return graph;
}

/** The trees of two or more steps, and each other candidate's log-odds of attack among its neighbours. */
export function buildForest(
  context: AnalysisContext,
  routes: NetworkRoutes,
  bursts: Uint32Array,
): { trees: StepTree[]; margins: Map<number, number> } {
  const graph = buildLinkGraph(context, routes, bursts);
  const { taken, margins } = findBestForest(graph, BENEFIT_OF_DOUBT);
  const treeOfGroup = new Map<CandidateGroup, StepTree>();
  const trees: StepTree[] = [];
  graph.steps.forEach((step, i) => {
    if (taken[i] === NONE) return;
    const from = graph.members[taken[i]];
    const tree = (from && treeOfGroup.get(from.group)) ?? { steps: [], links: [] };
    if (from) tree.links.push({ ...createLink(context, from, step), weight: graph.weights[taken[i]] });
    else trees.push(tree);
    treeOfGroup.set(step.group, tree);
  });
  for (const step of graph.candidates) {
    const tree = treeOfGroup.get(step.group);
    const { lead } = step.group;
    tree?.steps.push(step);
    if (step === lead) continue;
    const [from, to] = step.place < lead.place ? [step, lead] : [lead, step];
    tree?.links.push(createLink(context, from, to, true));
  }
  const byBurst = new Map<number, number>();
  graph.steps.forEach(({ group }, i) => {
    // A tree's steps speak for each other only while it stands as a chain.
    if (!treeOfGroup.get(group)?.links.length) for (const { burst } of group.members) byBurst.set(burst, margins[i]);
  });
  return { trees: trees.filter(({ links }) => links.length), margins: byBurst };
}

/** What an incident is told by. One that has only routine steps is told by those. */
export function dropRoutineSteps<T extends StepTree>(tree: T): T {
  const steps = tree.steps.filter(({ isRoutine }) => !isRoutine);
  return steps.length && steps.length < tree.steps.length ? { ...tree, steps } : tree;
}
