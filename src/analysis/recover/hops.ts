// Stage 5: a device acts for the attacker, and no alert shows how they got there.
import { classifyKind } from '../../catalog/classify';
import { LOW } from '../../model/matrix';
import { NONE } from '../../table/columns';
import { entryOf, groupBy } from '../../table/groups';
import { best } from '../../table/order';
import { distinct } from '../../table/sets';
import { CLOCK_TOLERANCE, FAN_FROM, HOP_FROM, NEAREST } from '../constants';
import { KNOWN_ACTIVITY, type AnalysisContext } from '../context';
import { NOWHERE } from '../devices/directory';
import { emptyVector, weigh } from '../evidence/features';
import { describeHop, findShown, HOP_FEATURES, mayBeAttackers, type Foothold, type Gap } from '../evidence/hop';
import { weighSupplied } from '../evidence/link';
import type { Reason } from '../explain/reason';
import type { Tree } from '../link/forest';
import type { Routes } from '../link/routes';
import { createRecoveredStep, createStep, enters, stepOrder, type Link, type Step } from '../link/step';
import { cellOf } from '../matrix';

/** The features that are worth telling an analyst, when they speak for a source. */
const GROUNDS = ['sameZone', 'knownPath', 'probed', 'sibling', 'contacted'] as const;

/** Walks a chain in time, and stops at each device that acts with no way in. */
export function* findGaps(context: AnalysisContext, steps: Step[]): Generator<Gap> {
  const { directory } = context;
  const acts = groupBy(steps, ({ actor }) => actor);
  const entries = steps.filter((step) => enters(step, directory));
  const entriesInto = groupBy(entries, ({ target }) => target);
  const entriesFrom = groupBy(entries, ({ actor }) => actor);
  const footholds = new Map<number, Foothold>();
  const latestFirst: Foothold[] = [];
  function hold(device: number, step: Step): void {
    entryOf(footholds, device, () => {
      const foothold = { device, steps: [], moves: entriesFrom.get(device) ?? [] };
      if (latestFirst.unshift(foothold) > NEAREST) latestFirst.pop();
      return foothold;
    }).steps.push(step);
  }

  function isVictim(device: number): boolean {
    const own = acts.get(device) ?? [];
    return directory.isDevice(device) && !(own.length >= FAN_FROM && mayBeAttackers(context, device, own));
  }

  for (const [i, needed] of steps.entries()) {
    const { actor } = needed;
    const isEntered = (entriesInto.get(actor)?.[0].start ?? Infinity) <= needed.start + CLOCK_TOLERANCE;
    if (latestFirst.length && !footholds.has(actor) && !isEntered && isVictim(actor)) {
      const alerts = listWaysIn(context, actor, steps[0].start, needed.start);
      yield { needed, footholds: [...latestFirst], previous: steps[i - 1], acts, entries, alerts };
    }
    if (directory.places[actor] !== NOWHERE && !directory.isAccount(actor)) hold(actor, needed);
    const gotIn = enters(needed, directory) && (needed.classification.effect === 'entry' || acts.has(needed.target));
    if (gotIn && directory.isDevice(needed.target)) hold(needed.target, needed);
  }
}

/** `taken` holds the bursts that are in any chain, and gains those that are found to show a hop after all. */
export function recoverHops(context: AnalysisContext, routes: Routes, tree: Tree, taken: Set<number>): Tree {
  const added: Step[] = [];
  const links: Link[] = [];
  const explained = new Set<Step>();
  for (const gap of findGaps(context, tree.steps)) {
    const { needed } = gap;
    const [likeliest, runnerUp] = rankSources(context, routes, gap);
    if (likeliest.confidence < HOP_FROM) continue;
    const { foothold, confidence, reasons } = likeliest;
    const before = foothold.steps[foothold.steps.length - 1];
    const shown = findShown(gap, foothold);
    if (shown && taken.has(shown.burst)) continue;

    const hop =
      shown ??
      createRecoveredStep(
        {
          ...nameHop(context, gap, foothold),
          target: needed.actor,
          start: foothold.steps[0].start,
          end: needed.start,
        },
        { needed, confidence, reasons, runnerUp: runnerUp && nameHop(context, gap, runnerUp.foothold) },
      );
    if (shown) taken.add(shown.burst);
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
    steps: [...tree.steps, ...added].sort(stepOrder(context.directory)),
    links: [...tree.links.filter(({ relation, to }) => relation !== 'unseen' || !explained.has(to)), ...links],
  };
}

/** Each source with its share of the odds. "No hop" has odds of 1, and takes its share too. */
function rankSources(context: AnalysisContext, routes: Routes, gap: Gap) {
  const weights = context.weights.hop;
  const x = emptyVector(HOP_FEATURES);
  const sources = gap.footholds.map((foothold) => {
    describeHop(context, routes, gap, foothold, x);
    const reasons = GROUNDS.flatMap((code): Reason[] => {
      const weight = weights[HOP_FEATURES.at[code]] * x[HOP_FEATURES.at[code]];
      return weight > 0 ? [{ code, source: foothold.device, target: gap.needed.actor, weight }] : [];
    });
    const move = foothold.moves.at(-1);
    const supplied = move ? weighSupplied(context, move, gap.needed.actor) : 0;
    if (supplied > 0)
      reasons.push({ code: 'supplied', source: foothold.device, target: gap.needed.actor, weight: supplied });
    return { foothold, reasons, odds: Math.exp(weigh(weights, x) + supplied) };
  });
  const total = sources.reduce((sum, { odds }) => sum + odds, 1);
  const [likeliest, ...others] = sources
    .map((source) => ({ ...source, confidence: source.odds / total }))
    .sort((a, b) => b.odds - a.odds);
  return [likeliest, others.at(0)] as const;
}

function listWaysIn(context: AnalysisContext, device: number, from: number, to: number): Step[] {
  const { byTarget, directory, priors } = context;
  return Array.from(byTarget.of(device, from, to))
    .filter((burst) => priors[burst] !== KNOWN_ACTIVITY)
    .map((burst) => createStep(context, burst))
    .filter((step) => enters(step, directory) && step.classification.effect !== 'none')
    .sort(stepOrder(directory));
}

/**
 * Of the means by which the attacker has moved, or by which the source is known to reach others, the one that the matrix
 * rates highest on the target. Where it allows none, only the kind of step is named.
 */
function nameHop(
  context: AnalysisContext,
  { needed, entries }: Gap,
  { device, moves }: Foothold,
): Pick<Step, 'threat' | 'classification' | 'source'> {
  const { matrix, classifications, directory, bursts, byActor } = context;
  const level = (threat: number): number => matrix.levels[cellOf(matrix, threat, needed.actor)];
  const isInside = directory.isInside(device);
  const own = moves.filter(({ classification }) => classification.effect !== 'action');
  const alike = entries.filter(({ actor }) => directory.isInside(actor) === isInside);
  const usual = distinct(Array.from(byActor.of(device), (burst) => bursts.threat[burst])).sort((a, b) => a - b);
  const others = [...usual, ...alike.map(({ threat }) => threat)].filter(
    (threat) => classifications[threat].effect === 'entry',
  );
  const means = [...own.map(({ threat }) => threat).reverse(), ...others];
  const threat =
    best(
      means.filter((other) => level(other) !== LOW),
      level,
    ) ?? NONE;
  const unnamed = classifyKind(isInside ? 'lateral-movement' : 'access');
  return { threat, classification: threat === NONE ? unnamed : classifications[threat], source: device };
}
