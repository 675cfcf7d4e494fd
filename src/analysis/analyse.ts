import type { Signature } from '../model/alerts';
import { RAISED } from '../model/chain';
import type { Checkpoint } from '../model/task';
import { signatureFor } from '../model/telemetry';
import { entryOf } from '../table/groups';
import { Baseline } from './baseline/baseline';
import { BurstIndex } from './burst-index';
import { KEPT_FROM } from './constants';
import { findActors, KNOWN_ACTIVITY, type AnalysisContext, type Observations } from './context';
import { computePriors } from './evidence/burst';
import type { Reason } from './explain/reason';
import { threatKey, type Folded } from './fold';
import { greyAlone, greyAround, isGreyed } from './grey';
import type { Knowledge, Tools } from './input';
import { addNeighbours, findUnusual } from './link/candidates';
import { setEarlierApart } from './link/connect';
import { growForest } from './link/forest';
import { Routes } from './link/routes';
import { buildMatrix } from './matrix';
import { scoreChain, type Chain } from './rank';
import { recoverHops } from './recover/hops';
import { recoverStages } from './recover/stages';

export interface Analysis extends AnalysisContext {
  /** Those of the alerts, then any that only a supplied matrix or a detector names. */
  threats: Signature[];
  /** The analyst's rules, with what each matches. */
  rules: Knowledge['rules'];
  /** Best first. */
  chains: Chain[];
  /** For each burst: whether it is greyed, and why. */
  greyReasons: Uint8Array;
  /** The same if there were no chains, for when the analyst changes them. */
  greyReasonsAlone: Uint8Array;
  /** The bursts that earlier verdicts rank lower, and why. */
  lowered?: ReadonlyMap<number, Reason<'dismissed'>>;
}

/** Stages 2 to 6. */
export async function analyse(
  folded: Folded,
  knowledge: Knowledge,
  tools: Tools,
  checkpoint: Checkpoint,
): Promise<Analysis> {
  const threats = listThreats(folded, knowledge);
  const observations = await observe(folded, threats, knowledge, tools);
  await checkpoint({ doing: 'Computing the matrix' });
  const matrix = await buildMatrix(observations, threats, knowledge, tools.grade);

  await checkpoint({ doing: 'Linking chains' });
  const weighable = { ...observations, matrix, weights: tools.weights, marks: indexMarks(knowledge) };
  const context = { ...weighable, priors: computePriors(weighable) };
  for (const rule of knowledge.rules) {
    for (const burst of rule.bursts) if (!context.marks.has(burst)) context.priors[burst] = KNOWN_ACTIVITY;
  }
  const { bursts } = folded;
  // The memory's bursts have done their work, and whoever reads the result sees the case's alone.
  const own = {
    bursts,
    actors: context.actors.subarray(0, bursts.count),
    priors: context.priors.subarray(0, bursts.count),
  };
  return { ...context, ...findChains(context), ...own, threats, rules: knowledge.rules };
}

/** Stages 4 to 6. */
export function findChains(context: AnalysisContext): Pick<Analysis, 'chains' | 'greyReasons' | 'greyReasonsAlone'> {
  const routes = new Routes(context);
  // Habitual bursts are many, so they are tried only around what the unusual ones alone make of themselves.
  const unusual = findUnusual(context);
  const outline = growForest(context, routes, unusual);
  const promising = outline.trees.filter((tree) => scoreChain(context, tree).score >= KEPT_FROM);
  const around = promising.flatMap(({ steps }) => steps.map(({ burst }) => burst));
  const widened = addNeighbours(context, around);
  const { trees, margins } = widened.length > unusual.length ? growForest(context, routes, widened) : outline;
  const greyReasonsAlone = greyAlone(context, margins);
  const kept = trees
    .map((tree) => scoreChain(context, tree))
    .filter((chain) => isWorthKeeping(chain, greyReasonsAlone));
  const taken = new Set(kept.flatMap(({ steps }) => steps.map(({ burst }) => burst)));
  const chains = kept
    .map((chain) => {
      const whole = recoverHops(context, routes, chain, taken);
      return scoreChain(context, chain.score >= RAISED ? recoverStages(context, whole) : whole);
    })
    .map((chain) => setEarlierApart(chain, context.bursts.count))
    .filter(({ steps }) => steps.length)
    .sort((a, b) => b.logOdds - a.logOdds);
  return { chains, greyReasonsAlone, greyReasons: greyAround(context, greyReasonsAlone, chains) };
}

/** A chain that is not raised is still shown, unless it is mere coincidence or would mostly be greyed. */
function isWorthKeeping({ score, steps }: Chain, greyReasonsAlone: Uint8Array): boolean {
  const greyed = steps.filter(({ burst }) => isGreyed(greyReasonsAlone[burst])).length;
  return score >= RAISED || (score >= KEPT_FROM && greyed <= steps.length - greyed);
}

function indexMarks({ marks }: Knowledge): Map<number, Reason[]> {
  const byBurst = new Map<number, Reason[]>();
  for (const { bursts, reason } of marks) for (const burst of bursts) entryOf(byBurst, burst, () => []).push(reason);
  return byBurst;
}

function listThreats({ threats }: Folded, { given, measured }: Knowledge): Signature[] {
  const known = new Set(threats.map(({ name }) => threatKey(name)));
  const unseen = [
    ...given.map(({ threat }) => threat),
    ...measured.flatMap((profiles) => profiles.threats.map(({ label }) => signatureFor(label))),
  ].filter((name) => !known.has(threatKey(name)) && known.add(threatKey(name)));
  return [...threats, ...unseen.map((name) => ({ name, attack: [], classes: [] }))];
}

async function observe(
  { bursts: own, past, directory, entities }: Folded,
  threats: Signature[],
  { corrections }: Knowledge,
  tools: Tools,
): Promise<Observations> {
  const classifications = await tools.classify(threats, ({ name }) => corrections.get(threatKey(name)));
  const bursts = past?.bursts ?? own;
  const actors = findActors(bursts, directory, classifications);
  return {
    bursts,
    past,
    directory,
    entities,
    classifications,
    actors,
    baseline: new Baseline(bursts, directory, actors, threats.length, past?.days),
    byActor: new BurstIndex(own, actors.subarray(0, own.count), directory.count),
    byTarget: new BurstIndex(own, own.target, directory.count),
  };
}
