// Stage 4: from bursts to the best forest of linked steps.
import { NONE } from '../../table/columns';
import { BENEFIT_OF_DOUBT } from '../constants';
import type { AnalysisContext } from '../context';
import { emptyVector, weigh } from '../evidence/features';
import {
  describeLink,
  describeStart,
  describeStep,
  findCompany,
  LINK_FEATURES,
  relate,
  weighSupplied,
} from '../evidence/link';
import { createCandidates, type Candidate } from './candidates';
import type { Group } from './groups';
import { findBestForest, type Options } from './inference';
import { listPredecessors } from './options';
import type { Routes } from './routes';
import type { Link, Step } from './step';

/** Connected steps, in order of time. */
export interface Tree {
  steps: Step[];
  links: Link[];
  /** Its part in earlier cases, from the site's memory, with the links from there into this case. */
  earlier?: Tree;
}

export interface LinkGraph extends Options {
  candidates: Candidate[];
  /** The lead of each group. `predecessors` refers to these. */
  steps: Candidate[];
  /** For each option, the member of its predecessor's group that it follows. */
  members: (Candidate | undefined)[];
}

/** `observe` is shown each option's features, for fitting. */
export function buildLinkGraph(
  context: AnalysisContext,
  routes: Routes,
  bursts: Uint32Array,
  observe?: (x: Float64Array) => void,
): LinkGraph {
  const candidates = createCandidates(context, bursts);
  const graph = {
    candidates,
    steps: [] as Candidate[],
    members: [] as LinkGraph['members'],
    offsets: [0],
    predecessors: [] as number[],
    weights: [] as number[],
  };
  const positions = new Map<Candidate, number>();
  const common = emptyVector(LINK_FEATURES);
  const x = emptyVector(LINK_FEATURES);
  function addOption(member: Candidate | undefined, supplied: number): void {
    observe?.(x);
    graph.members.push(member);
    graph.predecessors.push(member ? (positions.get(member.group.lead) ?? NONE) : NONE);
    graph.weights.push(weigh(context.weights.link, x) + supplied);
  }
  for (const { step, predecessors } of listPredecessors(context, routes, candidates)) {
    const company = findCompany(context, step, predecessors);
    step.group.pace = company.pace;
    describeStep(step, company, common);
    x.set(common);
    describeStart(context, routes, step, x);
    addOption(undefined, weighSupplied(context, step, step.actor));
    for (const other of predecessors) {
      x.set(common);
      describeLink(context, routes, other, step, company, x);
      addOption(other, weighSupplied(context, other, step.actor));
    }
    positions.set(step, graph.steps.push(step) - 1);
    graph.offsets.push(graph.weights.length);
  }
  return graph;
}

/** The trees of two or more steps, and each other candidate's log-odds of attack among its neighbours. */
export function growForest(
  context: AnalysisContext,
  routes: Routes,
  bursts: Uint32Array,
): { trees: Tree[]; margins: Map<number, number> } {
  const graph = buildLinkGraph(context, routes, bursts);
  const { taken, margins } = findBestForest(graph, BENEFIT_OF_DOUBT);
  const treeOfGroup = new Map<Group, Tree>();
  const trees: Tree[] = [];
  graph.steps.forEach((step, i) => {
    if (taken[i] === NONE) return;
    const from = graph.members[taken[i]];
    const tree = (from && treeOfGroup.get(from.group)) ?? { steps: [], links: [] };
    if (from) tree.links.push({ ...relate(context, from, step), weight: graph.weights[taken[i]] });
    else trees.push(tree);
    treeOfGroup.set(step.group, tree);
  });
  for (const step of graph.candidates) {
    const tree = treeOfGroup.get(step.group);
    const { lead } = step.group;
    tree?.steps.push(step);
    if (step === lead) continue;
    const [from, to] = step.place < lead.place ? [step, lead] : [lead, step];
    tree?.links.push(relate(context, from, to, true));
  }
  const byBurst = new Map<number, number>();
  graph.steps.forEach(({ group }, i) => {
    // A tree's steps speak for each other only while it stands as a chain.
    if (!treeOfGroup.get(group)?.links.length) for (const { burst } of group.members) byBurst.set(burst, margins[i]);
  });
  return { trees: trees.filter(({ links }) => links.length), margins: byBurst };
}

/** What an incident is told by. One that has only routine steps is told by those. */
export function withoutRoutine<T extends Tree>(tree: T): T {
  const steps = tree.steps.filter(({ isRoutine }) => !isRoutine);
  return steps.length && steps.length < tree.steps.length ? { ...tree, steps } : tree;
}
