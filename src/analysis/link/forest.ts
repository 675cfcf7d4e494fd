// Stage 4: from bursts to the best forest of linked steps.
import { dropRoutine } from '../../model/chain';
import { NONE, resizeColumns } from '../../table/columns';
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

/** Room for so many options of each step costs no memory until it is used. */
const USUAL_OPTIONS = 40;

/** `observe` is shown each option's features, for fitting. */
export function buildLinkGraph(
  context: AnalysisContext,
  routes: NetworkRoutes,
  bursts: Uint32Array,
  observe?: (x: Float64Array) => void,
  known?: KnownWeights,
): LinkGraph {
  const alike = known?.findAlike(bursts.length);
  const candidates = createCandidates(context, bursts, alike?.candidates);
  const steps: CandidateStep[] = [];
  const offsets = [0];
  const room = USUAL_OPTIONS * candidates.length;
  let options = { members: new Int32Array(room), predecessors: new Int32Array(room), weights: new Float64Array(room) };
  /** For each candidate, its group's place in `steps`. */
  const positions = new Int32Array(candidates.length);
  const common = createFeatureVector(LINK_FEATURES);
  const x = createFeatureVector(LINK_FEATURES);

  function weighOption(supplied: number): number {
    observe?.(x);
    return computeWeightedSum(context.weights.link, x) + supplied;
  }

  /** To start a chain, and then to follow each predecessor. */
  function weighOptions(step: CandidateStep, predecessors: CandidateStep[], nearby: NearbyActivity, at: number): void {
    computeStepFeatures(step, nearby, common);
    x.set(common);
    addStartFeatures(context, step, x);
    options.weights[at] = weighOption(weighSuppliedCell(context, step, step.actor));
    for (const other of predecessors) {
      x.set(common);
      addLinkFeatures(context, routes, other, step, nearby, x);
      options.weights[++at] = weighOption(weighSuppliedCell(context, other, step.actor));
    }
  }

  function addStep(step: CandidateStep, predecessors: CandidateStep[]): void {
    const from = offsets[steps.length];
    const to = from + 1 + predecessors.length;
    if (to > options.weights.length) options = resizeColumns(options, 2 * to);
    options.members[from] = options.predecessors[from] = NONE;
    for (let i = 0; i < predecessors.length; i++) {
      options.members[from + 1 + i] = predecessors[i].place;
      options.predecessors[from + 1 + i] = positions[predecessors[i].place];
    }
    const nearby = measureNearbyActivity(step, predecessors);
    step.group.pace = nearby.pace;
    const weights = alike?.findWeights(step, predecessors);
    if (weights) options.weights.set(weights, from);
    else weighOptions(step, predecessors, nearby, from);
    for (const { place } of step.group.members) positions[place] = steps.length;
    steps.push(step);
    offsets.push(to);
  }

  const earlier = new PredecessorIndex(context, routes, candidates.length);
  for (const step of candidates) {
    const { lead, members } = step.group;
    if (step.place > lead.place) earlier.add(step);
    if (step !== lead) continue;
    addStep(step, earlier.find(step));
    // The members before the lead have waited, so that a group cannot follow itself.
    for (const member of members) if (member.place <= lead.place) earlier.add(member);
  }
  return { candidates, steps, offsets, ...resizeColumns(options, offsets[steps.length]) };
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
    const from = graph.members[taken[i]] === NONE ? undefined : graph.candidates[graph.members[taken[i]]];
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
