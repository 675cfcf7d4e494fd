// Stage 4: from bursts to the best forest of linked steps.
import { dropRoutine } from '../../model/chain';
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
  type NearbyActivity,
} from '../evidence/link';
import { createCandidates } from './candidates';
import type { CandidateGroup, CandidateStep } from './candidate-step';
import { findBestForest } from './inference';
import type { KnownWeights } from './known-weights';
import type { LinkGraph } from './link-graph';
import { PredecessorIndex } from './predecessors';
import type { NetworkRoutes } from './routes';
import type { Link, Step } from './step';

/** Connected steps, in order of time. */
export interface StepTree {
  steps: Step[];
  links: Link[];
  /** Its part in earlier cases, from the site's memory, with the links from there into this case. */
  earlier?: StepTree;
}

/** `observe` is shown each option's features, for fitting. */
export function buildLinkGraph(
  context: AnalysisContext,
  routes: NetworkRoutes,
  bursts: Uint32Array,
  observe?: (x: Float64Array) => void,
  known?: KnownWeights,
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
  /** For each lead, by its place among the candidates, its place in `graph.steps`. */
  const positions = new Int32Array(candidates.length);
  const common = createFeatureVector(LINK_FEATURES);
  const x = createFeatureVector(LINK_FEATURES);
  const findKnown = known?.createFinder(candidates.length);

  function weighOption(supplied: number): number {
    observe?.(x);
    return computeWeightedSum(context.weights.link, x) + supplied;
  }

  /** To start a chain, and then to follow each predecessor. */
  function weighOptions(step: CandidateStep, predecessors: CandidateStep[], nearby: NearbyActivity): number[] {
    computeStepFeatures(step, nearby, common);
    x.set(common);
    addStartFeatures(context, step, x);
    const weights = [weighOption(weighSuppliedCell(context, step, step.actor))];
    for (const other of predecessors) {
      x.set(common);
      addLinkFeatures(context, routes, other, step, nearby, x);
      weights.push(weighOption(weighSuppliedCell(context, other, step.actor)));
    }
    return weights;
  }

  function addOption(member: CandidateStep | undefined, weight: number): void {
    graph.members.push(member);
    graph.predecessors.push(member ? positions[member.group.lead.place] : NONE);
    graph.weights.push(weight);
  }

  function addStep(step: CandidateStep, predecessors: CandidateStep[]): void {
    const nearby = measureNearbyActivity(step, predecessors);
    step.group.pace = nearby.pace;
    const weights = findKnown?.(step, predecessors) ?? weighOptions(step, predecessors, nearby);
    addOption(undefined, weights[0]);
    for (let i = 0; i < predecessors.length; i++) addOption(predecessors[i], weights[i + 1]);
    positions[step.place] = graph.steps.push(step) - 1;
    graph.offsets.push(graph.weights.length);
  }

  const earlier = new PredecessorIndex(context, routes);
  for (const step of candidates) {
    const { lead, members } = step.group;
    if (step.place > lead.place) earlier.add(step);
    if (step !== lead) continue;
    addStep(step, earlier.find(step));
    // The members before the lead have waited, so that a group cannot follow itself.
    for (const member of members) if (member.place <= lead.place) earlier.add(member);
  }
  return graph;
}

/** The trees of two or more steps, and each other candidate's log-odds of attack among its neighbours. */
export function buildForest(
  context: AnalysisContext,
  routes: NetworkRoutes,
  bursts: Uint32Array,
  known?: KnownWeights,
): { trees: StepTree[]; margins: Map<number, number> } {
  const graph = buildLinkGraph(context, routes, bursts, undefined, known);
  known?.keep(graph);
  const { taken, margins } = findBestForest(graph, BENEFIT_OF_DOUBT);
  const treeByGroup = new Map<CandidateGroup, StepTree>();
  const trees: StepTree[] = [];
  graph.steps.forEach((step, i) => {
    if (taken[i] === NONE) return;
    const from = graph.members[taken[i]];
    const tree = (from && treeByGroup.get(from.group)) ?? { steps: [], links: [] };
    if (from) tree.links.push({ ...createLink(context, from, step), weight: graph.weights[taken[i]] });
    else trees.push(tree);
    treeByGroup.set(step.group, tree);
  });
  for (const step of graph.candidates) {
    const tree = treeByGroup.get(step.group);
    const { lead } = step.group;
    tree?.steps.push(step);
    if (step === lead) continue;
    const [from, to] = step.place < lead.place ? [step, lead] : [lead, step];
    tree?.links.push(createLink(context, from, to, true));
  }
  const byBurst = new Map<number, number>();
  graph.steps.forEach(({ group }, i) => {
    // A tree's steps speak for each other only while it stands as a chain.
    if (!treeByGroup.get(group)?.links.length) for (const { burst } of group.members) byBurst.set(burst, margins[i]);
  });
  return { trees: trees.filter(({ links }) => links.length), margins: byBurst };
}

/** For a title or a summary. A tree that has only routine steps keeps them. */
export function dropRoutineSteps<T extends StepTree>(tree: T): T {
  const steps = dropRoutine(tree.steps);
  return steps.length < tree.steps.length ? { ...tree, steps } : tree;
}
