// For each of the model's four questions: how well some weights explain one labelled case.
import type { AnalysisContext } from '../../src/analysis/context';
import { BURST_FEATURES, computeBurstFeatures } from '../../src/analysis/evidence/burst';
import { CHAIN_FEATURES, computeChainFeatures } from '../../src/analysis/evidence/chain';
import { createFeatureVector, toLogOdds, toProbability } from '../../src/analysis/evidence/features';
import { computeHopFeatures, findObservedHop, HOP_FEATURES, type ChainGap } from '../../src/analysis/evidence/hop';
import { buildLinkGraph, type StepTree } from '../../src/analysis/link/forest';
import { addNeighbours, findUnusualBursts } from '../../src/analysis/link/candidates';
import type { CandidateGroup } from '../../src/analysis/link/candidate-step';
import { findBestForest } from '../../src/analysis/link/inference';
import { getRoutes } from '../../src/analysis/link/routes';
import { findChainGaps } from '../../src/analysis/recover/hops';
import { createRandom } from '../../src/learn/random';
import { NONE } from '../../src/table/columns';
import { getOrCreate, groupBy } from '../../src/table/groups';
import { UNSCORED, type AnalysedCase } from '../cases';
import type { Likelihood } from './optimise';
import { SparseRows } from './sparse-rows';

/** A case with each burst's label, as the weights so far see it. */
export interface FitExample {
  context: AnalysisContext;
  labels: Map<number, AnalysedCase['labels'][number]>;
  hidden: string[];
  /** How much it counts among the cases. */
  importance: number;
}

/** A case with more attack steps than this counts no more for it. */
const USUAL_STEPS = 15;
/** Log-odds so large that they settle a label. */
const CERTAIN = 100;
/** These errors are worse than a false step, so the truth must beat them by so much more. */
const COSTS = {
  missedStep: 3,
  missedHop: 8,
  mergedAttacks: 5,
  /** Against a false chain, as a factor. It grows with what is at stake. */
  missedChain: 1.7,
};

const isAttack = (step = ''): boolean => step !== '' && step !== UNSCORED;

/** Logistic regression: each row has so much weight for attack, and so much for background. */
function createLogisticLikelihood(
  rows: SparseRows,
  outcomes: { attack: number; background: number }[],
  scale: number,
): Likelihood {
  return (weights, gradient) =>
    outcomes.forEach(({ attack, background }, row) => {
      const probability = toProbability(rows.weigh(row, weights));
      rows.addTo(gradient, row, scale * (attack * (1 - probability) - background * probability));
    });
}

export function createBurstLikelihood({ context, labels, importance }: FitExample): Likelihood {
  const { series } = context.bursts;
  const attacks = groupBy(
    [...labels.values()].filter(({ step }) => isAttack(step)),
    ({ step }) => step,
  );
  const rows = new SparseRows();
  const x = createFeatureVector(BURST_FEATURES);
  // A series is described once, by its first burst.
  const outcomes = new Map<number, { attack: number; background: number }>();
  let total = 0;
  for (const { burst, step } of labels.values()) {
    if (step === UNSCORED) continue;
    const outcome = getOrCreate(outcomes, series[burst], () => {
      rows.add(computeBurstFeatures(context, burst, x));
      return { attack: 0, background: 0 };
    });
    // A scan of a hundred devices is one step, and must not outweigh the others.
    const share = step ? 1 / Math.sqrt(attacks.get(step)?.length ?? 1) : 0;
    outcome.attack += share;
    outcome.background += Number(!step);
    total += share;
  }
  return createLogisticLikelihood(rows, [...outcomes.values()], importance / Math.max(USUAL_STEPS, total));
}

/**
 * The gradient is the features of the best forest that fits the labels, less those of a forest drawn at random by its
 * odds. The best forest under logistic noise stands in for that draw (perturb-and-MAP, Papandreou and Yuille, 2011).
 */
export function createLinkLikelihood({ context, labels, hidden, importance }: FitExample): Likelihood {
  const rows = new SparseRows();
  const graph = buildLinkGraph(context, getRoutes(context), addNeighbours(context, findUnusualBursts(context)), (x) =>
    rows.add(x),
  );
  const offsets = Int32Array.from(graph.offsets);
  const predecessors = Int32Array.from(graph.predecessors);
  const known = graph.steps.map(({ group }) => labelGroup(group, labels));
  const forced = new Float64Array(rows.count);
  // What each wrong option must lose by.
  const margins = new Float64Array(rows.count);
  const hopTargets = new Set(hidden.map((hop) => hop.split(',')[1]));
  known.forEach(({ campaign, step }, i) => {
    if (step === UNSCORED) return;
    forced.fill(-Infinity, offsets[i], offsets[i + 1]);
    if (!step) return;
    const isAfterHop = hopTargets.delete(context.directory.name(graph.steps[i].actor));
    margins.fill(-(isAfterHop ? COSTS.missedHop : COSTS.missedStep), offsets[i], offsets[i + 1]);
    let follows = false;
    for (let option = offsets[i] + 1; option < offsets[i + 1]; option++) {
      const before = known[predecessors[option]];
      const isOwn = isAttack(before.step) && before.campaign === campaign;
      if (isOwn || before.step === UNSCORED) forced[option] = CERTAIN;
      else if (isAttack(before.step)) margins[option] += COSTS.mergedAttacks;
      follows ||= isOwn;
    }
    // A campaign is one chain, so its later steps may not start another.
    if (!follows || !campaign) forced[offsets[i]] = CERTAIN;
  });
  const scale = importance / Math.max(USUAL_STEPS, known.filter(({ step }) => isAttack(step)).length);
  const random = createRandom(rows.count);
  const weights = new Float64Array(rows.count);
  const labelledWeights = new Float64Array(rows.count);
  return (linkWeights, gradient) => {
    for (let option = 0; option < weights.length; option++) {
      weights[option] = rows.weigh(option, linkWeights);
      labelledWeights[option] = weights[option] + forced[option];
    }
    const labelled = findBestForest({ offsets, predecessors, weights: labelledWeights });
    for (let i = 0; i < known.length; i++) {
      const noise = toLogOdds(random() || 0.5);
      for (let option = offsets[i]; option < offsets[i + 1]; option++) weights[option] += noise + margins[option];
    }
    const drawn = findBestForest({ offsets, predecessors, weights });
    labelled.taken.forEach((option, i) => {
      if (option === drawn.taken[i] || known[i].step === UNSCORED) return;
      if (option !== NONE) rows.addTo(gradient, option, scale);
      if (drawn.taken[i] !== NONE) rows.addTo(gradient, drawn.taken[i], -scale);
    });
  };
}

/** The label that most of a group's scored bursts have. */
function labelGroup({ members }: CandidateGroup, labels: FitExample['labels']): { campaign: string; step: string } {
  const scored = members.flatMap(({ burst }) => labels.get(burst) ?? []).filter(({ step }) => step !== UNSCORED);
  const attacks = scored.filter(({ step }) => step);
  if (!scored.length) return { campaign: '', step: UNSCORED };
  return 2 * attacks.length >= scored.length ? attacks[0] : { campaign: '', step: '' };
}

/** The share of a tree's labelled bursts that are attack, or `NaN`. */
export function measureAttack({ labels }: FitExample, { steps }: StepTree): number {
  const scored = steps.flatMap(({ burst }) => labels.get(burst) ?? []).filter(({ step }) => step !== UNSCORED);
  return scored.filter(({ step }) => step).length / scored.length;
}

export function createChainLikelihood(example: FitExample, trees: StepTree[]): Likelihood {
  const rows = new SparseRows();
  const outcomes = trees.flatMap((tree) => {
    const attack = measureAttack(example, tree);
    if (Number.isNaN(attack)) return [];
    const x = computeChainFeatures(example.context, tree);
    rows.add(x);
    const cost = COSTS.missedChain * (1 + x[CHAIN_FEATURES.at.stakes]);
    return [{ attack: cost * Number(attack >= 0.5), background: Number(attack < 0.5) }];
  });
  return createLogisticLikelihood(rows, outcomes, example.importance / Math.sqrt(Math.max(1, outcomes.length)));
}

/** A choice among the footholds and "no hop", at each gap of the chains that are attacks. */
export function createHopLikelihood(example: FitExample, trees: StepTree[]): Likelihood {
  const { context, labels, hidden, importance } = example;
  const { directory } = context;
  const routes = getRoutes(context);
  const rows = new SparseRows();
  const x = createFeatureVector(HOP_FEATURES);
  function addChoice(gap: ChainGap) {
    const first = rows.count;
    for (const foothold of gap.footholds) rows.add(computeHopFeatures(context, routes, gap, foothold, x));
    const right = gap.footholds.findIndex(
      (foothold) =>
        hidden.includes(`${directory.name(foothold.device)},${directory.name(gap.needed.actor)}`) ||
        isAttack(labels.get(findObservedHop(gap, foothold)?.burst ?? NONE)?.step),
    );
    return { first, count: gap.footholds.length, right };
  }
  // Each gap is read as it comes, since its footholds go on to gain steps that lie in its future.
  const choices = trees
    .filter((tree) => measureAttack(example, tree) > 0)
    .flatMap((tree) => Array.from(findChainGaps(context, tree), addChoice));
  const scale = importance / Math.sqrt(Math.max(1, choices.length));
  return (weights, gradient) => {
    for (const { first, count, right } of choices) {
      const odds = Array.from({ length: count }, (_, i) => Math.exp(rows.weigh(first + i, weights)));
      const total = odds.reduce((sum, value) => sum + value, 1);
      odds.forEach((value, i) => rows.addTo(gradient, first + i, (-scale * value) / total));
      if (right !== NONE) rows.addTo(gradient, first + right, scale);
    }
  };
}
