import type { Analysis } from '../../analysis/analyse';
import { findGreyingRules } from '../../analysis/explain/node';
import { GREY_REASONS, type GreyReason } from '../../analysis/grey-reasons';
import type { Period } from '../../model/time';
import { memoize } from '../../table/groups';
import type { CaseSnapshot } from '../case-snapshot';
import { listGreyedBursts, listUngreyedBursts } from '../lone-alerts/bursts';
import type { PageRequest } from './alerts';
import { buildNodeView } from './nodes';
import { countByThreat } from './totals';

/** Short enough for a column. A burst's details have the sentence. */
const GREY_REASON_LABELS: Partial<Record<GreyReason, string>> = {
  futile: 'Cannot work there',
  unfitting: 'Low in the matrix',
  habitual: 'Habitual',
  known: 'Under a rule',
};

/** Scrolling asks again and again for the same list. */
const getLastListCache = memoize((_: Analysis['greyReasons']): { key?: string; bursts?: Uint32Array } => ({}));

function listGreyed({ bursts, greyReasons }: Analysis, period?: Period, threat?: number): Uint32Array {
  const all = listGreyedBursts(greyReasons);
  if (!period && threat === undefined) return all;
  const last = getLastListCache(greyReasons);
  const { start = -Infinity, end = Infinity } = period ?? {};
  const key = `${start} ${end} ${threat}`;
  if (last.bursts && last.key === key) return last.bursts;
  const found = new Uint32Array(all.length);
  let count = 0;
  for (let at = 0; at < all.length; at++) {
    const burst = all[at];
    if (threat !== undefined && bursts.threat[burst] !== threat) continue;
    if (bursts.start[burst] <= end && bursts.end[burst] >= start) found[count++] = burst;
  }
  last.key = key;
  return (last.bursts = found.subarray(0, count));
}

function describeGreyReason(analysis: Analysis, burst: number): string | undefined {
  const ruleNote = findGreyingRules(analysis, burst).find(({ note }) => note)?.note;
  return ruleNote ? `Rule: ${ruleNote}` : GREY_REASON_LABELS[GREY_REASONS[analysis.greyReasons[burst]]];
}

function countGreyedByThreat({ analysis, folded }: CaseSnapshot, period?: Period): Float64Array {
  const { bursts, threats, greyReasons } = analysis;
  // Over the whole case it is quicker to take the few others from the totals.
  const counts = period ? new Float64Array(threats.length) : countByThreat(folded).bursts.slice();
  const counted = period ? listGreyed(analysis, period) : listUngreyedBursts(greyReasons);
  const sign = period ? 1 : -1;
  for (let at = 0; at < counted.length; at++) counts[bursts.threat[counted[at]]] += sign;
  return counts;
}

/** The greyed bursts of each threat, the most first. */
export function queryGreyedThreats(snapshot: CaseSnapshot, period?: Period) {
  const { threats } = snapshot.analysis;
  const counts = countGreyedByThreat(snapshot, period);
  return threats
    .flatMap(({ name }, threat) => (counts[threat] ? [{ name, bursts: counts[threat] }] : []))
    .sort((a, b) => b.bursts - a.bursts);
}

export function queryGreyed(snapshot: CaseSnapshot, threat: string | undefined, { from, count, period }: PageRequest) {
  const { analysis } = snapshot;
  const wanted = threat === undefined ? undefined : analysis.threats.findIndex(({ name }) => name === threat);
  const found = listGreyed(analysis, period, wanted);
  const rows = Array.from(found.subarray(from, from + count), (burst) => ({
    node: buildNodeView(snapshot, snapshot.getStep(burst)),
    why: describeGreyReason(analysis, burst),
  }));
  return { total: found.length, from, rows };
}
