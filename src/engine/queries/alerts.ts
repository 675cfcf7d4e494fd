import type { Analysis } from '../../analysis/analyse';
import { findGreyingRules } from '../../analysis/explain/node';
import { GREY_REASONS, isGreyed, type GreyReason } from '../../analysis/grey';
import { SEVERITIES } from '../../model/alerts';
import { noCheckpoint } from '../../model/task';
import type { Period } from '../../model/time';
import { findIndexes, lowerBound } from '../../table/columns';
import { memoize } from '../../table/groups';
import { toJudgement } from '../judgements/verdict-index';
import type { CaseSnapshot } from '../case-snapshot';
import { getAlertChronology, searchAlerts } from '../search';
import { buildNodeView } from './views';
import { createTimelineBins } from './bins';

const TIMELINE_BINS = 240;

/** Short enough for a column. A burst's details have the sentence. */
const GREY_REASON_LABELS: Partial<Record<GreyReason, string>> = {
  futile: 'Cannot work there',
  unfitting: 'Low in the matrix',
  habitual: 'Habitual',
  known: 'Under a rule',
};

export interface PageRequest {
  from: number;
  count: number;
  period?: Period;
}

/** One screenful of the alerts that match a search. */
export async function queryAlerts(
  snapshot: CaseSnapshot,
  text: string,
  page: PageRequest & { zone?: string },
  checkpoint = noCheckpoint,
) {
  const { from, count, period, zone = 'UTC' } = page;
  const { time } = getAlertChronology(snapshot.folded);
  const all = await searchAlerts({ snapshot, zone, checkpoint }, text);
  const findPosition = (moment: number): number => lowerBound(all.length, (at) => time[all[at]], moment);
  const found = period ? all.subarray(findPosition(period.start), findPosition(period.end + 0.001)) : all;
  const rows = Array.from(found.subarray(from, from + count), (alert) => {
    const { file, row } = snapshot.locateAlert(alert);
    const { port, severity } = file.table.columns;
    const node = buildNodeView(snapshot, snapshot.getStep(snapshot.folded.burstByAlert[alert]));
    const alertVerdict = snapshot.verdicts.getForAlert(alert);
    const holdsAll =
      snapshot.anchors.getAlertWeight(alert, alertVerdict?.match) === snapshot.anchors.getAlertWeight(alert);
    const judgement = alertVerdict && holdsAll ? toJudgement(alertVerdict.entry) : undefined;
    return {
      alert,
      node,
      judgement,
      time: time[alert],
      port: port[row],
      severity: SEVERITIES[severity[row]],
      file: file.name,
    };
  });
  return { search: text, total: found.length, from, rows };
}

const listGreyedBursts = memoize(({ greyReasons }: Analysis) =>
  findIndexes(greyReasons.length, (burst) => isGreyed(greyReasons[burst])),
);

function listGreyedInPeriod({ analysis }: CaseSnapshot, period?: Period): Uint32Array {
  const all = listGreyedBursts(analysis);
  const { start, end } = analysis.bursts;
  return period ? all.filter((burst) => start[burst] <= period.end && end[burst] >= period.start) : all;
}

/** The greyed bursts of each threat, the most first. */
export function queryGreyedThreats(snapshot: CaseSnapshot, period?: Period) {
  const { bursts, threats } = snapshot.analysis;
  const counts = new Uint32Array(threats.length);
  for (const burst of listGreyedInPeriod(snapshot, period)) counts[bursts.threat[burst]]++;
  return threats
    .flatMap(({ name }, threat) => (counts[threat] ? [{ name, bursts: counts[threat] }] : []))
    .sort((a, b) => b.bursts - a.bursts);
}

export function queryGreyed(snapshot: CaseSnapshot, threat: string | undefined, { from, count, period }: PageRequest) {
  const { bursts, threats, greyReasons } = snapshot.analysis;
  const wanted = threats.findIndex(({ name }) => name === threat);
  const all = listGreyedInPeriod(snapshot, period);
  const found = threat === undefined ? all : all.filter((burst) => bursts.threat[burst] === wanted);
  const rows = Array.from(found.subarray(from, from + count), (burst) => ({
    node: buildNodeView(snapshot, snapshot.getStep(burst)),
    why:
      findGreyingRules(snapshot.analysis, burst)
        .flatMap(({ note }) => (note ? `Rule: ${note}` : []))
        .at(0) ?? GREY_REASON_LABELS[GREY_REASONS[greyReasons[burst]]],
  }));
  return { total: found.length, from, rows };
}

const computeHistogram = memoize(({ bursts, greyReasons }: Analysis) => {
  const { bins, add } = createTimelineBins(bursts.period, TIMELINE_BINS);
  for (let burst = 0; burst < bursts.count; burst++) add(bursts.start[burst], isGreyed(greyReasons[burst]));
  return bins;
});

/** Bursts over time. */
export const queryTimeline = ({ analysis }: CaseSnapshot) => computeHistogram(analysis);
