// Version 1 of a case named alerts by their threat, ends and period, and kept an edited device whole.
// Turning that into fingerprints and changes takes the case's files, so storage/schema.ts cannot do it.
import { completeEdits } from '../../analysis/devices';
import { toThreatKey } from '../../analysis/fold';
import type { Checkpoint } from '../../model/task';
import { DAY } from '../../model/time';
import type { DeviceRef } from '../../model/device-ref';
import { filterEntries, listEntriesInForce, type JournalEntry, type StepMatch } from '../../model/triage';
import { findIndexes, lowerBound, NONE } from '../../table/columns';
import { collectCaseInputs } from '../derive';
import type { CaseSnapshot } from '../case-snapshot';
import { mapJournalMatches } from './carry-over';

/** The same journal if nothing in it is of version 1. What finds no alerts yet waits for its file. */
export function migrateJournal(snapshot: CaseSnapshot, checkpoint: Checkpoint): Promise<JournalEntry[]> {
  return mapJournalMatches(completeDeviceEdits(snapshot), async (match, { type }) => {
    if (match.rows) return match;
    const alerts =
      type === 'confirm' || type === 'reject'
        ? findAlertsAfterRecovery(snapshot, match)
        : findObservedAlerts(snapshot, match);
    const { alert: _, ...described } = match;
    return alerts.length ? { ...described, rows: await snapshot.anchors.fingerprint(alerts, checkpoint) } : match;
  });
}

function completeDeviceEdits({ document: { journal }, sources }: CaseSnapshot): JournalEntry[] {
  const edits = filterEntries(listEntriesInForce(journal), 'device');
  if (edits.every(({ action }) => action.before)) return journal;
  const befores = completeEdits(collectCaseInputs(sources, edits));
  const completed = new Map<JournalEntry, JournalEntry>(
    edits.map((entry, i) => [entry, { ...entry, action: { ...entry.action, before: befores[i] } }]),
  );
  return journal.map((entry) => completed.get(entry) ?? entry);
}

function findMatchingDevices({ matcher }: CaseSnapshot, end: DeviceRef | null): number[] {
  if (!end) return [NONE];
  const atSite = matcher.findDevices(end);
  return atSite.length ? atSite : matcher.findDevices({ ...end, site: '' });
}

/** Today's analysis may name a signature otherwise, or swap its ends, so the record that a match names is trusted most. */
function findObservedAlerts(snapshot: CaseSnapshot, match: StepMatch): number[] {
  const { anchors, folded } = snapshot;
  const { bursts, threats } = folded;
  const name = toThreatKey(match.threat ?? '');
  const getTime = (alert: number): number => {
    const { file, row } = anchors.locate(alert);
    return file.table.columns.time[row];
  };
  const isInPeriod = (alert: number): boolean => getTime(alert) >= match.start && getTime(alert) <= match.end;
  const hasName = (alert: number): boolean => {
    const { file, row } = anchors.locate(alert);
    const names = [
      file.table.signatures[file.table.columns.signature[row]],
      threats[bursts.threat[folded.burstByAlert[alert]]],
    ];
    return names.some((signature) => toThreatKey(signature.name) === name);
  };
  const targets = match.target && findMatchingDevices(snapshot, match.target);
  const sources = findMatchingDevices(snapshot, match.source ?? null);
  const joins = (source: number, target: number): boolean =>
    !targets || (sources.includes(source) && targets.includes(target));
  const hasEnds = (burst: number): boolean =>
    joins(bursts.source[burst], bursts.target[burst]) || joins(bursts.target[burst], bursts.source[burst]);

  const named = match.alert ? findAlertByRecord(snapshot, match.alert) : NONE;
  const own = named === NONE ? NONE : folded.burstByAlert[named];
  if (own !== NONE && !isInPeriod(named)) {
    // Its file's times were moved since, unless this is another file of the same name.
    const isSame = hasName(named) && hasEnds(own) && bursts.end[own] - bursts.start[own] >= match.end - match.start;
    if (isSame && couldBeMoved(snapshot, named, getTime(named) - match.start)) return [...anchors.getBurstAlerts(own)];
  }
  const series = own !== NONE && isInPeriod(named) ? bursts.series[own] : NONE;
  const candidates = findIndexes(
    lowerBound(bursts.count, (at) => bursts.start[at], match.end + 1),
    (burst) => bursts.end[burst] >= match.start && (bursts.series[burst] === series || hasEnds(burst)),
  );
  const inPeriod = [...candidates].flatMap((burst) => [...anchors.getBurstAlerts(burst)]).filter(isInPeriod);
  const isRenamed = series !== NONE && !hasName(named);
  return inPeriod.filter((alert) =>
    isRenamed ? bursts.series[folded.burstByAlert[alert]] === series : hasName(alert),
  );
}

/** Zones differ by less than a day. Only a clock offset, a year or a date order moves a time further. */
function couldBeMoved({ anchors, sources }: CaseSnapshot, alert: number, shift: number): boolean {
  const { name } = anchors.locate(alert).file;
  const { clockOffset, year, dateOrder } = sources.find(({ file }) => file.name === name)?.options ?? {};
  return Math.abs(shift) < DAY || Boolean(clockOffset ?? year ?? dateOrder);
}

function findAlertByRecord(
  { folded, anchors }: CaseSnapshot,
  { source, record }: NonNullable<StepMatch['alert']>,
): number {
  const file = folded.files.find(({ name }) => name === source);
  if (!file) return NONE;
  const records = file.table.columns.record;
  const row = lowerBound(records.length, (at) => records[at], record);
  return records[row] === record ? anchors.getSurvivingAlert(file.firstAlert + row) : NONE;
}

/** A recovered step's window ended when its target was next seen. */
function findAlertsAfterRecovery(snapshot: CaseSnapshot, match: StepMatch): number[] {
  const { bursts } = snapshot.folded;
  const targets = findMatchingDevices(snapshot, match.target ?? null);
  const next = findIndexes(
    bursts.count,
    (burst) =>
      bursts.start[burst] <= match.end &&
      bursts.end[burst] >= match.end &&
      (targets.includes(bursts.source[burst]) || targets.includes(bursts.target[burst])),
  );
  return [...next].flatMap((burst) => [...snapshot.anchors.getBurstAlerts(burst)]);
}
