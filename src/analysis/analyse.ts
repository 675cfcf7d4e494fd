import type { Classification } from '../catalog/classification';
import type { Signature } from '../model/alerts';
import { RAISED_SCORE } from '../model/chain';
import type { Checkpoint } from '../model/task';
import { formatDetectorSignature } from '../model/telemetry';
import { getOrCreate } from '../table/groups';
import { Baseline } from './baseline/baseline';
import { BurstIndex } from './burst-index';
import { KEPT_FROM } from './constants';
import { findActors, KNOWN_ACTIVITY_PRIOR, type AnalysisContext, type Observations } from './context';
import { computePriors, weighSeries } from './evidence/burst';
import type { Reason } from './explain/reason';
import { toThreatKey, type FoldedAlerts } from './fold';
import {
  computeGreyReasonsAlone,
  computeGreyReasonsUnlinked,
  GREY,
  applyChainsToGreyReasons,
  applySuspicionsToGreyReasons,
  isGreyed,
  type GreyingWithChains,
} from './grey';
import type { AnalysisInputs, AnalysisTools, AppliedRule } from './input';
import { addNeighbours, findUnusualBursts } from './link/candidates';
import { separateEarlierSteps } from './link/connect';
import { buildForest } from './link/forest';
import { KnownWeights } from './link/known-weights';
import { getRoutes } from './link/routes';
import { buildMatrix } from './matrix';
import { scoreChain, type Chain } from './rank';
import { recoverHops } from './recover/hops';
import { recoverStages } from './recover/stages';

export interface Analysis extends AnalysisContext, GreyingWithChains {
  /** Those of the alerts, then any that only a supplied matrix or a detector names. */
  threats: Signature[];
  /** The analyst's rules, with what each matches. */
  rules: AppliedRule[];
  /** Best first. */
  chains: Chain[];
  /** The grey reasons if there were no chains, for when the analyst changes them. */
  greyReasonsAlone: Uint8Array;
  /** The bursts that earlier verdicts rank lower, and why. */
  lowered?: ReadonlyMap<number, Reason<'dismissed'>>;
}

/** What the bursts come to one by one. It takes passes over them all, which a rule then only has to amend. */
export interface UnlinkedBursts {
  unusual: Uint32Array;
  greyReasons: Uint8Array;
  /** Left by the last linking of these very bursts. */
  knownWeights?: KnownWeights;
}

const judgeUnlinked = (context: AnalysisContext): UnlinkedBursts => ({
  unusual: findUnusualBursts(context),
  greyReasons: computeGreyReasonsUnlinked(context),
  knownWeights: new KnownWeights(),
});

/** All of an analysis that no rule changes. */
export interface PreparedAnalysis {
  context: AnalysisContext;
  unlinked: UnlinkedBursts;
  threats: Signature[];
  /** Without those that came from the site's memory. */
  bursts: FoldedAlerts['bursts'];
}

/** Stages 2 and 3. */
export async function prepareAnalysis(
  folded: FoldedAlerts,
  inputs: AnalysisInputs,
  tools: AnalysisTools,
  checkpoint: Checkpoint,
): Promise<PreparedAnalysis> {
  const threats = listThreats(folded, inputs);
  const classifications = await tools.classify(threats, ({ name }) => inputs.corrections.get(toThreatKey(name)));
  await checkpoint({ doing: 'Counting what is normal' });
  const observations = collectObservations(folded, classifications);
  await checkpoint({ doing: 'Computing the matrix' });
  const grading = buildMatrix(observations, threats, inputs, tools.grade);
  // In the page another thread grades the matrix, so this one goes on with what does not need it.
  const seriesWeights = weighSeries(observations, tools.weights);
  const matrix = await grading;

  await checkpoint({ doing: 'Weighing the bursts' });
  const contextWithoutPriors = { ...observations, matrix, weights: tools.weights, marks: indexMarks(inputs) };
  const context = { ...contextWithoutPriors, priors: computePriors(contextWithoutPriors, seriesWeights) };
  return { context, unlinked: judgeUnlinked(context), threats, bursts: folded.bursts };
}

function applyRules({ context, unlinked }: PreparedAnalysis, rules: AppliedRule[]) {
  const priors = context.priors.slice();
  const greyReasons = unlinked.greyReasons.slice();
  for (const rule of rules) {
    for (const burst of rule.bursts) {
      if (context.marks.has(burst)) continue;
      priors[burst] = KNOWN_ACTIVITY_PRIOR;
      greyReasons[burst] = GREY.known;
    }
  }
  const unusual = unlinked.unusual.filter((burst) => priors[burst] !== KNOWN_ACTIVITY_PRIOR);
  return { context: { ...context, priors }, unlinked: { ...unlinked, unusual, greyReasons } };
}

/** Applies the analyst's rules, and then stages 4 to 6. */
export function completeAnalysis(prepared: PreparedAnalysis, rules: AppliedRule[] = [], link = linkChains): Analysis {
  const { threats, bursts } = prepared;
  const { context, unlinked } = rules.length ? applyRules(prepared, rules) : prepared;
  // The result leaves out the bursts that came from the site's memory.
  const own = {
    bursts,
    actors: context.actors.subarray(0, bursts.count),
    priors: context.priors.subarray(0, bursts.count),
  };
  return { ...context, ...findChains(context, unlinked, link), ...own, threats, rules };
}

/** Stages 4 to 6. */
export function findChains(context: AnalysisContext, unlinked = judgeUnlinked(context), link = linkChains) {
  const linked = link(context, unlinked);
  return { ...linked, ...applyChainsToGreyReasons(context, linked.greyReasonsAlone, linked.chains) };
}

export type LinkedChains = Pick<Analysis, 'chains' | 'greyReasonsAlone'>;

/** The chains around these unusual bursts. A live update gives only some, and others that cast suspicion. */
export function linkChains(
  context: AnalysisContext,
  { unusual, greyReasons: unlinkedReasons, knownWeights = new KnownWeights() }: UnlinkedBursts,
  suspicious = unusual,
): LinkedChains {
  const routes = getRoutes(context);
  // Habitual bursts are many, so they are tried only around what the unusual ones alone make of themselves.
  const firstPass = buildForest(context, routes, unusual, knownWeights);
  const promising = firstPass.trees.filter((tree) => scoreChain(context, tree).score >= KEPT_FROM);
  const around = promising.flatMap(({ steps }) => steps.map(({ burst }) => burst));
  const widened = addNeighbours(context, around, unusual);
  const { trees, margins } =
    widened.length > unusual.length ? buildForest(context, routes, widened, knownWeights) : firstPass;
  const greyReasonsAlone = computeGreyReasonsAlone(context, unlinkedReasons, margins);
  const kept = trees
    .map((tree) => scoreChain(context, tree))
    .filter((chain) => isWorthKeeping(chain, greyReasonsAlone));
  const taken = new Set(kept.flatMap(({ steps }) => steps.map(({ burst }) => burst)));
  const isOfThisCase = ({ steps }: Chain): boolean => steps.some(({ burst }) => burst < context.bursts.count);
  const earlierChains = kept.filter((chain) => !isOfThisCase(chain));
  applySuspicionsToGreyReasons(context, greyReasonsAlone, earlierChains, suspicious);
  const chains = kept
    .filter(isOfThisCase)
    .map((chain) => {
      const whole = recoverHops(context, routes, chain, taken);
      return scoreChain(context, chain.score >= RAISED_SCORE ? recoverStages(context, whole) : whole);
    })
    .map((chain) => separateEarlierSteps(chain, context.bursts.count))
    .sort((a, b) => b.logOdds - a.logOdds);
  return { chains, greyReasonsAlone };
}

/** A chain that is not raised is still shown, unless it is mere coincidence or would mostly be greyed. */
function isWorthKeeping({ score, steps }: Chain, greyReasonsAlone: Uint8Array): boolean {
  const greyed = steps.filter(({ burst }) => isGreyed(greyReasonsAlone[burst])).length;
  return score >= RAISED_SCORE || (score >= KEPT_FROM && greyed <= steps.length - greyed);
}

export function indexMarks({ marks }: AnalysisInputs): Map<number, Reason[]> {
  const byBurst = new Map<number, Reason[]>();
  for (const { bursts, reason } of marks)
    for (const burst of bursts) getOrCreate(byBurst, burst, () => []).push(reason);
  return byBurst;
}

function listThreats({ threats }: FoldedAlerts, { given, measured }: AnalysisInputs): Signature[] {
  const known = new Set(threats.map(({ name }) => toThreatKey(name)));
  const unseen = [
    ...given.map(({ threat }) => threat),
    ...measured.flatMap((profiles) => profiles.threats.map(({ label }) => formatDetectorSignature(label))),
  ].filter((name) => !known.has(toThreatKey(name)) && known.add(toThreatKey(name)));
  return [...threats, ...unseen.map((name) => ({ name, attack: [], classes: [] }))];
}

function collectObservations(
  { bursts: own, past, directory, entities }: FoldedAlerts,
  classifications: Classification[],
): Observations {
  const bursts = past?.bursts ?? own;
  const actors = findActors(bursts, directory, classifications);
  const counted = { bursts, past, directory, classifications, actors };
  return {
    ...counted,
    entities,
    baseline: new Baseline(counted),
    byActor: new BurstIndex(own, actors.subarray(0, own.count), directory.count),
    byTarget: new BurstIndex(own, own.target, directory.count),
  };
}
