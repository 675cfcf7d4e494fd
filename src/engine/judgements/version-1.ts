// Version 1 of a case named alerts by their threat, ends and period, and kept an edited device whole.
// Turning that into fingerprints and changes takes the case's files, so storage/schema.ts cannot do it.
import { completeEdits } from '../../analysis/devices';
import { threatKey } from '../../analysis/fold';
import type { Checkpoint } from '../../model/task';
import { DAY } from '../../model/time';
import { entriesOf, inForce, type DeviceRef, type Entry, type Match } from '../../model/triage';
import { indexesWhere, lowerBound, NONE } from '../../table/columns';
import { holdingsOf } from '../derive';
import type { Picture } from '../picture';
import { mapMatches } from './carry-over';

/** The same journal if nothing in it is of version 1. What finds no alerts yet waits for its file. */
export function migrateJournal(picture: Picture, checkpoint: Checkpoint): Promise<Entry[]> {
  return mapMatches(withCompleteEdits(picture), async (match, { type }) => {
    if (match.rows) return match;
    const alerts = type === 'confirm' || type === 'reject' ? alertsAfter(picture, match) : alertsIn(picture, match);
    const { alert: _, ...described } = match;
    return alerts.length ? { ...described, rows: await picture.anchors.fingerprint(alerts, checkpoint) } : match;
  });
}

function withCompleteEdits({ document: { journal }, sources }: Picture): Entry[] {
  const edits = entriesOf(inForce(journal), 'device');
  if (edits.every(({ action }) => action.before)) return journal;
  const befores = completeEdits(holdingsOf(sources, edits));
  const completed = new Map<Entry, Entry>(
    edits.map((entry, i) => [entry, { ...entry, action: { ...entry.action, before: befores[i] } }]),
  );
  return journal.map((entry) => completed.get(entry) ?? entry);
}

function devicesOf({ matcher }: Picture, end: DeviceRef | null): number[] {
  if (!end) return [NONE];
  const atSite = matcher.devicesOf(end);
  return atSite.length ? atSite : matcher.devicesOf({ ...end, site: '' });
}

/** Signatures may be folded or turned round today, so the one record that a match names says most. */
function alertsIn(picture: Picture, match: Match): number[] {
  const { anchors, folded } = picture;
  const { bursts, threats } = folded;
  const name = threatKey(match.threat ?? '');
  const timeOf = (alert: number): number => {
    const { file, row } = anchors.locate(alert);
    return file.table.columns.time[row];
  };
  const isInPeriod = (alert: number): boolean => timeOf(alert) >= match.start && timeOf(alert) <= match.end;
  const hasName = (alert: number): boolean => {
    const { file, row } = anchors.locate(alert);
    const names = [
      file.table.signatures[file.table.columns.signature[row]],
      threats[bursts.threat[folded.burstOf[alert]]],
    ];
    return names.some((signature) => threatKey(signature.name) === name);
  };
  const targets = match.target && devicesOf(picture, match.target);
  const sources = devicesOf(picture, match.source ?? null);
  const joins = (source: number, target: number): boolean =>
    !targets || (sources.includes(source) && targets.includes(target));
  const hasEnds = (burst: number): boolean =>
    joins(bursts.source[burst], bursts.target[burst]) || joins(bursts.target[burst], bursts.source[burst]);

  const named = match.alert ? alertOfRecord(picture, match.alert) : NONE;
  const own = named === NONE ? NONE : folded.burstOf[named];
  if (own !== NONE && !isInPeriod(named)) {
    // Its file's times were moved since, unless this is another file of the same name.
    const isSame = hasName(named) && hasEnds(own) && bursts.end[own] - bursts.start[own] >= match.end - match.start;
    if (isSame && couldBeMoved(picture, named, timeOf(named) - match.start)) return [...anchors.alertsIn(own)];
  }
  const series = own !== NONE && isInPeriod(named) ? bursts.series[own] : NONE;
  const candidates = indexesWhere(
    lowerBound(bursts.count, (at) => bursts.start[at], match.end + 1),
    (burst) => bursts.end[burst] >= match.start && (bursts.series[burst] === series || hasEnds(burst)),
  );
  const inPeriod = [...candidates].flatMap((burst) => [...anchors.alertsIn(burst)]).filter(isInPeriod);
  const isRenamed = series !== NONE && !hasName(named);
  return inPeriod.filter((alert) => (isRenamed ? bursts.series[folded.burstOf[alert]] === series : hasName(alert)));
}

/** Zones differ by less than a day. Only a clock offset, a year or a date order moves a time further. */
function couldBeMoved({ anchors, sources }: Picture, alert: number, shift: number): boolean {
  const { name } = anchors.locate(alert).file;
  const { clockOffset, year, dateOrder } = sources.find(({ file }) => file.name === name)?.options ?? {};
  return Math.abs(shift) < DAY || Boolean(clockOffset ?? year ?? dateOrder);
}

function alertOfRecord({ folded, anchors }: Picture, { source, record }: NonNullable<Match['alert']>): number {
  const file = folded.files.find(({ name }) => name === source);
  if (!file) return NONE;
  const records = file.table.columns.record;
  const row = lowerBound(records.length, (at) => records[at], record);
  return records[row] === record ? anchors.survivorOf(file.firstAlert + row) : NONE;
}

/** A recovered step's window ended when its target was next seen. */
function alertsAfter(picture: Picture, match: Match): number[] {
  const { bursts } = picture.folded;
  const targets = devicesOf(picture, match.target ?? null);
  const next = indexesWhere(
    bursts.count,
    (burst) =>
      bursts.start[burst] <= match.end &&
      bursts.end[burst] >= match.end &&
      (targets.includes(bursts.source[burst]) || targets.includes(bursts.target[burst])),
  );
  return [...next].flatMap((burst) => [...picture.anchors.alertsIn(burst)]);
}
