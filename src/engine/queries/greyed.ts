import type { Analysis } from '../../analysis/analyse';
import { findGreyingRules } from '../../analysis/explain/node';
import { isGreyed } from '../../analysis/grey';
import { GREY_REASONS, type GreyReason } from '../../analysis/grey-reasons';
import type { Period } from '../../model/time';
import { findIndexes } from '../../table/columns';
import { memoize } from '../../table/groups';
import type { CaseSnapshot } from '../case-snapshot';
import type { PageRequest } from './alerts';
import { buildNodeView } from './nodes';

/** Short enough for a column. A burst's details have the sentence. */
const GREY_REASON_LABELS: Partial<Record<GreyReason, string>> = {
  futile: 'Cannot work there',
  unfitting: 'Low in the matrix',
  habitual: 'Habitual',
  known: 'Under a rule',
};

const listGreyedBursts = memoize((greyReasons: Analysis['greyReasons']) =>
  findIndexes(greyReasons.length, (burst) => isGreyed(greyReasons[burst])),
);

function listGreyedInPeriod({ analysis }: CaseSnapshot, period?: Period): Uint32Array {
  const all = listGreyedBursts(analysis.greyReasons);
  const { start, end } = analysis.bursts;
  return period ? all.filter((burst) => start[burst] <= period.end && end[burst] >= period.start) : all;
}

function describeGreyReason(analysis: Analysis, burst: number): string | undefined {
  const ruleNote = findGreyingRules(analysis, burst).find(({ note }) => note)?.note;
  return ruleNote ? `Rule: ${ruleNote}` : GREY_REASON_LABELS[GREY_REASONS[analysis.greyReasons[burst]]];
}

/** The greyed bursts of each threat, the most first. */
export function queryGreyedThreats(snapshot: CaseSnapshot, period?: Period) {
  const { bursts, threats } = snapshot.analysis;
  const greyed = listGreyedInPeriod(snapshot, period);
  const counts = new Uint32Array(threats.length);
  for (let at = 0; at < greyed.length; at++) counts[bursts.threat[greyed[at]]]++;
  return threats
    .flatMap(({ name }, threat) => (counts[threat] ? [{ name, bursts: counts[threat] }] : []))
    .sort((a, b) => b.bursts - a.bursts);
}

export function queryGreyed(snapshot: CaseSnapshot, threat: string | undefined, { from, count, period }: PageRequest) {
  const { bursts, threats } = snapshot.analysis;
  const wanted = threats.findIndex(({ name }) => name === threat);
  const all = listGreyedInPeriod(snapshot, period);
  const found = threat === undefined ? all : all.filter((burst) => bursts.threat[burst] === wanted);
  const rows = Array.from(found.subarray(from, from + count), (burst) => ({
    node: buildNodeView(snapshot, snapshot.getStep(burst)),
    why: describeGreyReason(snapshot.analysis, burst),
  }));
  return { total: found.length, from, rows };
}
