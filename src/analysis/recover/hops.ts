// Stage 5: a device acts for the attacker, and no alert shows how they got there.
import { classifyKind } from '../../catalog/classify';
import { LOW } from '../../model/matrix';
import { NONE } from '../../table/columns';
import { getOrCreate, groupBy } from '../../table/groups';
import { maxBy } from '../../table/order';
import { distinct } from '../../table/sets';
import { CLOCK_TOLERANCE, FAN_FROM, HOP_FROM, NEAREST } from '../constants';
import { KNOWN_ACTIVITY_PRIOR, type AnalysisContext } from '../context';
import { NOWHERE } from '../devices/directory';
import { createFeatureVector, computeWeightedSum } from '../evidence/features';
import {
  computeHopFeatures,
  findObservedHop,
  HOP_FEATURES,
  mayBeAttackerDevice,
  type Foothold,
  type ChainGap,
} from '../evidence/hop';
import { weighSuppliedCell } from '../evidence/link';
import type { HopReason } from '../link/step-types';
import type { StepTree } from '../link/forest';
import type { NetworkRoutes } from '../link/routes';
import {
  createRecoveredStep,
  createStep,
  entersTarget,
  createStepComparator,
  type Link,
  type Step,
} from '../link/step';
import { getCellIndex } from '../matrix';

/** The features that are worth telling an analyst, when they speak for a source. */
const HOP_REASON_CODES = ['sameZone', 'knownPath', 'probed', 'sibling', 'contacted'] as const;

/** Walks a chain in time, and stops at each device that acts with no way in. */
export function* findChainGaps(context: AnalysisContext, { steps, links }: StepTree): Generator<ChainGap> {
  let linkInto: Map<Step, Link> | undefined;
  const { directory } = context;
  const acts = groupBy(steps, ({ actor }) => actor);
  const entries = steps.filter((step) => entersTarget(step, directory));
  const entriesInto = groupBy(entries, ({ target }) => target);
  const entriesFrom = groupBy(entries, ({ actor }) => actor);
  const footholds = new Map<number, Foothold>();
  const latestFirst: Foothold[] = [];
  function addToFoothold(device: number, step: Step): void {
    getOrCreate(footholds, device, () => {
      const foothold = { device, steps: [], moves: entriesFrom.get(device) ?? [] };
      if (latestFirst.unshift(foothold) > NEAREST) latestFirst.pop();
      return foothold;
    }).steps.push(step);
  }

  for (const [i, needed] of steps.entries()) {
    const { actor } = needed;
    const isEntered = (entriesInto.get(actor)?.[0].start ?? Infinity) <= needed.start + CLOCK_TOLERANCE;
    if (latestFirst.length && !footholds.has(actor) && !isEntered && isVictim(context, actor, acts.get(actor) ?? [])) {
      const alerts = listWaysIn(context, actor, steps[0].start, needed.start);
      linkInto ??= new Map(links.map((link) => [link.to, link]));
      yield {
        needed,
        link: linkInto.get(needed),
        footholds: [...latestFirst],
        previous: steps[i - 1],
        acts,
        entries,
        alerts,
      };
    }
    if (directory.places[actor] !== NOWHERE && !directory.isAccount(actor)) addToFoothold(actor, needed);
    const gotIn =
      entersTarget(needed, directory) && (needed.classification.effect === 'entry' || acts.has(needed.target));
    if (gotIn && directory.isDevice(needed.target)) addToFoothold(needed.target, needed);
  }
}

/** An unknown machine that only attacks, and does so often or scans widely, is taken for the attacker's own. */
function isVictim(context: AnalysisContext, device: number, acts: Step[]): boolean {
  const { directory, byActor, bursts, classifications } = context;
  if (!directory.isDevice(device)) return false;
  if (!mayBeAttackerDevice(context, device, acts)) return true;
  const probes = byActor.find(device).filter((burst) => classifications[bursts.threat[burst]].effect === 'probe');
  return Math.max(acts.length, probes.length) < FAN_FROM;
}

/** `taken` holds the bursts that are in any chain, and gains those that are found to show a hop after all. */
export function recoverHops(
  context: AnalysisContext,
  routes: NetworkRoutes,
  tree: StepTree,
  taken: Set<number>,
): StepTree {
  const added: Step[] = [];
  const links: Link[] = [];
  const explained = new Set<Step>();
  for (const gap of findChainGaps(context, tree)) {
    const { needed } = gap;
    const [likeliest, runnerUp] = rankSources(context, routes, gap);
    if (likeliest.confidence < HOP_FROM) continue;
    const { foothold, confidence, reasons } = likeliest;
    const before = foothold.steps[foothold.steps.length - 1];
    const observedHop = findObservedHop(gap, foothold);
    if (observedHop && taken.has(observedHop.burst)) continue;

    const hop =
      observedHop ??
      createRecoveredStep(
        {
          ...chooseHopThreat(context, gap, foothold),
          target: needed.actor,
          start: foothold.steps[0].start,
          end: needed.start,
        },
        { needed, confidence, reasons, runnerUp: runnerUp && chooseHopThreat(context, gap, runnerUp.foothold) },
      );
    if (observedHop) taken.add(observedHop.burst);
    added.push(hop);
    explained.add(needed);
    links.push(
      {
        from: hop.recovery ? before : foothold.steps[0],
        to: hop,
        relation: hop.recovery ? 'recovered' : 'foothold',
        device: foothold.device,
      },
      { from: hop, to: needed, relation: hop.recovery ? 'recovered' : 'foothold', device: needed.actor },
    );
  }
  if (!added.length) return tree;
  return {
    steps: [...tree.steps, ...added].sort(createStepComparator(context.directory)),
    links: [...tree.links.filter(({ relation, to }) => relation !== 'unseen' || !explained.has(to)), ...links],
  };
}

/** Each source with its share of the odds. "No hop" has odds of 1, and takes its share too. */
function rankSources(context: AnalysisContext, routes: NetworkRoutes, gap: ChainGap) {
  const weights = context.weights.hop;
  const x = createFeatureVector(HOP_FEATURES);
  const sources = gap.footholds.map((foothold) => {
    computeHopFeatures(context, routes, gap, foothold, x);
    const reasons = HOP_REASON_CODES.flatMap((code): HopReason[] => {
      const weight = weights[HOP_FEATURES.at[code]] * x[HOP_FEATURES.at[code]];
      return weight > 0 ? [{ code, source: foothold.device, target: gap.needed.actor, weight }] : [];
    });
    const move = foothold.moves.at(-1);
    const supplied = move ? weighSuppliedCell(context, move, gap.needed.actor) : 0;
    if (supplied > 0)
      reasons.push({ code: 'supplied', source: foothold.device, target: gap.needed.actor, weight: supplied });
    return { foothold, reasons, odds: Math.exp(computeWeightedSum(weights, x) + supplied) };
  });
  const total = sources.reduce((sum, { odds }) => sum + odds, 1);
  const [likeliest, ...others] = sources
    .map((source) => ({ ...source, confidence: source.odds / total }))
    .sort((a, b) => b.odds - a.odds);
  return [likeliest, others.at(0)] as const;
}

function listWaysIn(context: AnalysisContext, device: number, from: number, to: number): Step[] {
  const { byTarget, directory, priors } = context;
  return Array.from(byTarget.find(device, from, to))
    .filter((burst) => priors[burst] !== KNOWN_ACTIVITY_PRIOR)
    .map((burst) => createStep(context, burst))
    .filter((step) => entersTarget(step, directory) && step.classification.effect !== 'none')
    .sort(createStepComparator(directory));
}

/**
 * Of the means by which the attacker has moved, or by which the source is known to reach others, the one that the matrix
 * rates highest on the target. Where it allows none, only the kind of step is named.
 */
function chooseHopThreat(
  context: AnalysisContext,
  { needed, entries }: ChainGap,
  { device, moves }: Foothold,
): Pick<Step, 'threat' | 'classification' | 'source'> {
  const { matrix, classifications, directory, bursts, byActor } = context;
  const getLevel = (threat: number): number => matrix.levels[getCellIndex(matrix, threat, needed.actor)];
  const isInside = directory.isInside(device);
  const own = moves.filter(({ classification }) => classification.effect !== 'action');
  const alike = entries.filter(({ actor }) => directory.isInside(actor) === isInside);
  const usual = distinct(Array.from(byActor.find(device), (burst) => bursts.threat[burst])).sort((a, b) => a - b);
  const others = [...usual, ...alike.map(({ threat }) => threat)].filter(
    (threat) => classifications[threat].effect === 'entry',
  );
  const means = [...own.map(({ threat }) => threat).reverse(), ...others];
  const threat =
    maxBy(
      means.filter((other) => getLevel(other) !== LOW),
      getLevel,
    ) ?? NONE;
  const unnamed = classifyKind(isInside ? 'lateral-movement' : 'access');
  return { threat, classification: threat === NONE ? unnamed : classifications[threat], source: device };
}
