// Stage 6: greying likely false positives. It hides nothing and deletes nothing.
import { isNeverNormal } from '../catalog/traits';
import { SEVERITY } from '../model/alerts';
import { RAISED_SCORE } from '../model/chain';
import { LOW } from '../model/matrix';
import { NONE } from '../table/columns';
import { isUnreadableOnController, SUSPECT_PRIOR, visitBurstsNearChains, visitCommandsOfSuspects } from './coincident';
import { GREY_BELOW } from './constants';
import { KNOWN_ACTIVITY_PRIOR, type AnalysisContext } from './context';
import { PUBLIC } from './devices/directory';
import { toLogOdds } from './evidence/features';
import { GREY_REASONS, type GreyReason } from './grey-reasons';
import { findJudgingCell } from './matrix';
import type { Chain } from './rank';

/** A reason's number is its place in the list. */
export const GREY = Object.fromEntries(GREY_REASONS.map((reason, i) => [reason, i])) as Record<GreyReason, number>;

const FIRST_GREYED = GREY.futile;

export const isGreyed = (reason: number): boolean => reason >= FIRST_GREYED;

/** A burst's `margin` is its log-odds among its neighbours, if it was weighed among them. */
export function createReasonChooser(
  context: AnalysisContext,
  getLowCell = (burst: number) => findLowCell(context, burst),
) {
  const { bursts, matrix, classifications, priors, baseline, directory, actors } = context;
  const mildThreshold = toLogOdds(GREY_BELOW);

  return function chooseReason(burst: number, margin: number): number {
    if (priors[burst] === KNOWN_ACTIVITY_PRIOR) return GREY.known;
    if (context.marks.has(burst)) return GREY.marked;
    const classification = classifications[bursts.threat[burst]];
    if (classification.control === 'change') return GREY.protected;
    if (isNeverNormal(classification)) return GREY.neverNormal;
    const cell = getLowCell(burst);
    // The inventory may be stale, so it alone never greys a command to a controller.
    const isLow = cell !== NONE && classification.control !== 'command';
    if (isLow && matrix.futile[cell]) return GREY.futile;
    if (isLow && matrix.given.has(cell)) return GREY.unfitting;
    const { isEstablished, isRare, isShort, isFirstSweep } = baseline.getHistoryFlags(burst);
    const isGrave =
      (classification.intent === 'hostile' || bursts.severity[burst] === SEVERITY.critical) &&
      directory.isInside(actors[burst]);
    // Peers do not excuse a grave alert, since every victim of a worm has peers.
    if (isGrave && isRare) return GREY.unusual;
    if (isRare && isUnreadableOnController(context, burst)) return GREY.unusual;
    // Each of a sweep's many targets weighs little, but the first such act of a device is a sign in itself.
    if (isFirstSweep && classification.tactic && directory.isInside(actors[burst])) return GREY.unusual;
    // In a short capture every prior is high, so the bar is higher too, but only for what is mild.
    const isSevere = bursts.severity[burst] >= SEVERITY.high && directory.places[actors[burst]] !== PUBLIC;
    const threshold = isShort && !isGrave && !isSevere ? mildThreshold : SUSPECT_PRIOR;
    if (priors[burst] >= threshold) return GREY.unusual;
    if (!isEstablished && !isLow) return GREY.unusual;
    if (margin >= threshold) return GREY.coincident;
    return isEstablished ? GREY.habitual : GREY.unfitting;
  };
}

/** Each burst's reason before any is weighed among its neighbours. */
export function computeGreyReasonsUnlinked(context: AnalysisContext): Uint8Array {
  const { bursts, priors, baseline } = context;
  const lowCellBySeries = new Int32Array(baseline.firstBursts.length);
  for (let id = 0; id < lowCellBySeries.length; id++)
    if (baseline.firstBursts[id] < bursts.count) lowCellBySeries[id] = findLowCell(context, baseline.firstBursts[id]);
  const chooseReason = createReasonChooser(context, (burst) => lowCellBySeries[bursts.series[burst]]);
  const reasons = new Uint8Array(bursts.count);
  for (let burst = 0; burst < bursts.count; burst++) {
    // Most bursts are just like the first of their series.
    const first = baseline.firstBursts[bursts.series[burst]];
    const isAlike =
      first < burst && priors[first] === priors[burst] && bursts.severity[first] === bursts.severity[burst];
    reasons[burst] = isAlike ? reasons[first] : chooseReason(burst, -Infinity);
  }
  return reasons;
}

/** Each burst's reason if there were no chains. `margins` are those of the bursts that were weighed among their neighbours. */
export function computeGreyReasonsAlone(
  context: AnalysisContext,
  unlinked: Uint8Array,
  margins: Map<number, number>,
): Uint8Array {
  const chooseReason = createReasonChooser(context);
  const reasons = unlinked.slice();
  for (const [burst, margin] of margins) if (isGreyed(reasons[burst])) reasons[burst] = chooseReason(burst, margin);
  return reasons;
}

/** The cell that judges a burst if that is Low, or else `NONE`. */
function findLowCell(context: AnalysisContext, burst: number): number {
  const cell = findJudgingCell(context, burst);
  return context.matrix.levels[cell] === LOW ? cell : NONE;
}

function keepInView(reasons: Uint8Array, burst: number): void {
  if (isGreyed(reasons[burst]) && reasons[burst] !== GREY.known) reasons[burst] = GREY.coincident;
}

const isRaised = ({ score }: Chain): boolean => score >= RAISED_SCORE;

/** Adds what no revision of the case's chains changes: the commands of suspects, and what is near a chain of earlier cases. */
export function applySuspicionsToGreyReasons(
  context: AnalysisContext,
  alone: Uint8Array,
  earlierChains: Chain[],
  unusual: Uint32Array,
): void {
  visitCommandsOfSuspects(context, unusual, (burst) => keepInView(alone, burst));
  visitBurstsNearChains(context, earlierChains.filter(isRaised), (burst) => keepInView(alone, burst));
}

export interface GreyingWithChains {
  /** For each burst: whether it is greyed, and why. */
  greyReasons: Uint8Array;
  /** For each habitual burst that is in view near a raised chain, a burst of that chain. */
  nearbyAnchors: ReadonlyMap<number, number>;
}

/** No step of a chain is greyed, and neither is what may belong to a raised one. */
export function applyChainsToGreyReasons(
  context: AnalysisContext,
  alone: Uint8Array,
  chains: Chain[],
): GreyingWithChains {
  const greyReasons = alone.slice();
  for (const { steps } of chains) for (const { burst } of steps) if (burst !== NONE) greyReasons[burst] = GREY.chained;
  const nearbyAnchors = new Map<number, number>();
  visitBurstsNearChains(context, chains.filter(isRaised), (burst, { steps }) => {
    keepInView(greyReasons, burst);
    if (greyReasons[burst] === GREY.coincident && !nearbyAnchors.has(burst))
      nearbyAnchors.set(burst, steps.find(({ recovery }) => !recovery)?.burst ?? NONE);
  });
  return { greyReasons, nearbyAnchors };
}
