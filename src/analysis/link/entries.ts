import { judgingCell } from '../evidence';
import { contrastOf } from '../matrix';
import { WEIGHTS } from '../weights';
import { HORIZON } from '../capture';
import { CLOCK_SKEW } from './odds';
import { enters, type Step } from './step';
import type { Web } from './web';

/** How many habitual ways in may be traced back in a row, such as a VPN login and then RDP to a jump host. */
const MOST_IN_A_ROW = 3;
/** How many of a stay's steps, and how many bursts before each, are tried. */
const [MOST_STEPS, MOST_BURSTS] = [6, 64];
/** The most that a way in can gain from its kind and its grade. */
const BEST_FIT = 1.5;

interface Entry {
  step: Step;
  /** The step that shows that its source was already held. */
  foothold?: Step;
  gain: number;
}

/** Finds how the attacker got onto each device that acts: the target became the actor. */
export function linkEntries(web: Web): void {
  for (const { device, steps } of web.stays()) {
    if (steps[0].actor !== device || web.isEntered(steps[0])) continue;
    steps.slice(0, MOST_STEPS).some((step) => step.actor === device && traceBack(web, step, MOST_IN_A_ROW));
  }
}

function traceBack(web: Web, step: Step, depth: number): boolean {
  const entry = bestEntry(web, step);
  if (!entry) return false;
  const { step: way, foothold } = entry;
  const isNew = !web.has(way.burst);
  web.link(way, step, 'foothold', step.actor);
  if (foothold) web.link(foothold, way, foothold.actor === way.actor ? 'sameActor' : 'foothold', way.actor);
  else if (isNew && depth > 1) traceBack(web, way, depth - 1);
  return true;
}

function bestEntry(web: Web, step: Step): Entry | undefined {
  const { scene, odds } = web;
  const { directory, matrix, bursts, byTarget } = scene;
  const strength = web.strength(step);
  const all = byTarget.of(step.actor, step.start - HORIZON, step.start + CLOCK_SKEW);
  const oldest = bursts.start[all[Math.max(0, all.length - MOST_BURSTS)]];
  let winner: Entry | undefined;
  for (const burst of all.length > MOST_BURSTS ? byTarget.of(step.actor, oldest, step.start + CLOCK_SKEW) : all) {
    const isKnown = web.has(burst);
    if (!isKnown && strength < WEIGHTS.claimsFrom) continue;
    const gap = step.start - bursts.end[burst];
    const byChance = isKnown
      ? 0
      : odds.surprise(burst, gap, 'pair') + Math.min(0, odds.closeness(gap)) + WEIGHTS.needed - WEIGHTS.joinFrom;
    if (byChance + WEIGHTS.origin.foothold + BEST_FIT < 0) continue;
    const entry = web.stepFor(burst);
    if (!enters(entry, directory)) continue;

    const foothold = isKnown ? undefined : footholdFor(web, entry);
    const margin = isKnown
      ? (strength + web.strength(entry)) / 2 +
        web.closenessAfter(entry, step.start) +
        odds.quietness(step.actor) -
        WEIGHTS.linkFrom
      : byChance + WEIGHTS.origin[foothold ? 'foothold' : directory.isInside(entry.actor) ? 'elsewhere' : 'outside'];
    const fit = Math.min(
      BEST_FIT,
      WEIGHTS.entry[entry.meaning.effect] + contrastOf(matrix, judgingCell(scene, matrix, burst)),
    );
    const gain = margin + fit < 0 ? -Infinity : margin + fit + odds.singledOut(entry);
    const isBetter = !winner || gain > winner.gain || (gain === winner.gain && web.order(entry, winner.step) < 0);
    if (gain >= 0 && isBetter) winner = { step: entry, foothold, gain };
  }
  return winner;
}

/** The step that shows the entry's source in an attacker's hands shortly before. */
function footholdFor(web: Web, { actor, start }: Step): Step | undefined {
  const isRecent = (held: Step): boolean =>
    web.strength(held) / 2 + web.odds.closeness(start - held.end) + web.odds.quietness(actor) >= WEIGHTS.linkFrom / 2;
  return web.holdingBefore(actor, start + CLOCK_SKEW, MOST_STEPS).find(isRecent);
}
