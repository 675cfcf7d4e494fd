import type { Analysis } from '../../analysis/analyse';
import { findRulesOn } from '../../analysis/explain/node';
import { GREY_REASONS, isGreyed, type GreyReason } from '../../analysis/grey';
import { SEVERITIES } from '../../model/alerts';
import { unwatched } from '../../model/task';
import type { Period } from '../../model/time';
import { indexesWhere, lowerBound } from '../../table/columns';
import { oncePer } from '../../table/groups';
import { judgementIn } from '../judgements/verdicts';
import type { Picture } from '../picture';
import { chronologyOf, search } from '../search';
import { nodeOf } from '../views';
import { createBins } from './bins';

const TIMELINE_BINS = 240;

/** Short enough for a column. A burst's details have the sentence. */
const WHY_GREYED: Partial<Record<GreyReason, string>> = {
  futile: 'Cannot work there',
  unfitting: 'Low in the matrix',
  habitual: 'Habitual',
  known: 'Under a rule',
};

export interface Page {
  from: number;
  count: number;
  period?: Period;
}

/** One screenful of the alerts that match a search. */
export async function alerts(picture: Picture, text: string, page: Page & { zone?: string }, checkpoint = unwatched) {
  const { from, count, period, zone = 'UTC' } = page;
  const { time } = chronologyOf(picture.folded);
  const all = await search({ picture, zone, checkpoint }, text);
  const position = (moment: number): number => lowerBound(all.length, (at) => time[all[at]], moment);
  const found = period ? all.subarray(position(period.start), position(period.end + 0.001)) : all;
  const rows = Array.from(found.subarray(from, from + count), (alert) => {
    const { file, row } = picture.locate(alert);
    const { port, severity } = file.table.columns;
    const node = nodeOf(picture, picture.stepAt(picture.folded.burstOf[alert]));
    const ruling = picture.verdicts.onAlert(alert);
    const holdsAll = picture.anchors.weightOf(alert, ruling?.match) === picture.anchors.weightOf(alert);
    const judgement = ruling && holdsAll ? judgementIn(ruling.entry) : undefined;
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

const greyedBursts = oncePer(({ greyReasons }: Analysis) =>
  indexesWhere(greyReasons.length, (burst) => isGreyed(greyReasons[burst])),
);

function greyedIn({ analysis }: Picture, period?: Period): Uint32Array {
  const all = greyedBursts(analysis);
  const { start, end } = analysis.bursts;
  return period ? all.filter((burst) => start[burst] <= period.end && end[burst] >= period.start) : all;
}

/** The greyed bursts of each threat, the most first. */
export function greyedThreats(picture: Picture, period?: Period) {
  const { bursts, threats } = picture.analysis;
  const counts = new Uint32Array(threats.length);
  for (const burst of greyedIn(picture, period)) counts[bursts.threat[burst]]++;
  return threats
    .flatMap(({ name }, threat) => (counts[threat] ? [{ name, bursts: counts[threat] }] : []))
    .sort((a, b) => b.bursts - a.bursts);
}

export function greyed(picture: Picture, threat: string | undefined, { from, count, period }: Page) {
  const { bursts, threats, greyReasons } = picture.analysis;
  const wanted = threats.findIndex(({ name }) => name === threat);
  const all = greyedIn(picture, period);
  const found = threat === undefined ? all : all.filter((burst) => bursts.threat[burst] === wanted);
  const rows = Array.from(found.subarray(from, from + count), (burst) => ({
    node: nodeOf(picture, picture.stepAt(burst)),
    why:
      findRulesOn(picture.analysis, burst)
        .flatMap(({ note }) => (note ? `Rule: ${note}` : []))
        .at(0) ?? WHY_GREYED[GREY_REASONS[greyReasons[burst]]],
  }));
  return { total: found.length, from, rows };
}

const histogramOf = oncePer(({ bursts, greyReasons }: Analysis) => {
  const { bins, add } = createBins(bursts.period, TIMELINE_BINS);
  for (let burst = 0; burst < bursts.count; burst++) add(bursts.start[burst], isGreyed(greyReasons[burst]));
  return bins;
});

/** Bursts over time. */
export const timeline = ({ analysis }: Picture) => histogramOf(analysis);
