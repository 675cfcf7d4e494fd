// From alerts to the fingerprints that the journal keeps, and back.
import { fromUint8Array, toUint8Array } from 'js-base64';
import { findRows } from '../../analysis/burst-index';
import type { FoldedAlerts } from '../../analysis/fold';
import { locateAlert } from '../../analysis/folded-bursts';
import type { Checkpoint } from '../../model/task';
import type { StepMatch, RowFingerprints } from '../../model/triage';
import { lowerBound, NONE } from '../../table/columns';
import { groupBy, memoize } from '../../table/groups';
import type { Source } from '../sources';
import { AlertOrigin, getOriginId } from './origin';

const NO_ALERTS = new Uint32Array();

const encodeFingerprints = (words: Int32Array): string => fromUint8Array(new Uint8Array(words.buffer));

const decodeFingerprints = memoize(({ prints }: RowFingerprints) => {
  const bytes = toUint8Array(prints);
  return new Int32Array(bytes.buffer, bytes.byteOffset, 2 * (bytes.length >>> 3));
});

interface ResolvedMatch {
  /** The rows that have the fingerprints, also those that an overlap has dropped. */
  rows: Uint32Array;
  /** The same, with each dropped row replaced by the copy that survived. */
  alerts: Uint32Array;
  /** For the rows that a cluster folded: how many alerts each stood for then. */
  counts?: Map<number, number>;
  /** The fingerprints that no row of the case has. */
  absent: RowFingerprints[];
}

/** Finds the alerts of journal entries in one fold. Alerts are numbered over all files, as in `burstByAlert`. */
export class AlertAnchors {
  readonly origins: AlertOrigin[];
  private readonly found = new WeakMap<StepMatch, ResolvedMatch>();
  /** The rows of the fingerprints that were taken in this fold, so that a new verdict need not look them up. */
  private readonly fingerprinted = new WeakMap<RowFingerprints, Int32Array>();
  private readonly hasRuns: boolean;

  constructor(
    private readonly folded: FoldedAlerts,
    sources: readonly Source[],
    /** For each file, and each row that an overlap has dropped from it: the surviving copy, plus one. */
    private readonly originals: Map<string, Uint32Array>,
  ) {
    const sourceByName = new Map(sources.map((source) => [source.file.name, source]));
    const parts = folded.files.flatMap(({ name, table, firstAlert }) => {
      const source = sourceByName.get(name);
      return source ? [{ source, table, firstAlert }] : [];
    });
    const byOrigin = groupBy(parts, ({ source }) => getOriginId(source));
    this.origins = Array.from(byOrigin, ([id, own]) => new AlertOrigin(id, own[0].firstAlert, own));
    this.hasRuns = folded.files.some(({ table }) => table.runs);
  }

  /** For a fold in which the same files have more rows. These matches need not be looked for again. */
  extend(folded: FoldedAlerts, sources: readonly Source[], matches: StepMatch[]): AlertAnchors {
    const extended = new AlertAnchors(folded, sources, this.originals);
    const firstAlerts = new Map(folded.files.map(({ name, firstAlert }) => [name, firstAlert]));
    const isUnmoved = this.folded.files.every(({ name, firstAlert }) => firstAlerts.get(name) === firstAlert);
    const move = (alert: number): number => {
      const { file, row } = this.locate(alert);
      return (firstAlerts.get(file.name) ?? 0) + row;
    };
    const moveMatch = ({ rows, alerts, counts, absent }: ResolvedMatch): ResolvedMatch => ({
      rows: rows.map(move),
      alerts: alerts.map(move),
      counts: counts && new Map(Array.from(counts, ([row, count]) => [move(row), count])),
      absent,
    });
    for (const match of matches) {
      const found = this.found.get(match);
      if (found) extended.found.set(match, isUnmoved ? found : moveMatch(found));
    }
    return extended;
  }

  getBurstAlerts(burst: number): Uint32Array {
    return findRows(this.folded.burstByAlert, this.folded.bursts.count, burst);
  }

  /** The file and the row of an alert. */
  locate(alert: number): { file: FoldedAlerts['files'][number]; row: number } {
    return locateAlert(this.folded, alert);
  }

  getOrigin(alert: number): AlertOrigin {
    const { origins } = this;
    return origins[lowerBound(origins.length, (at) => origins[at].firstAlert, alert + 1) - 1];
  }

  /** The alert itself or, if an overlap has dropped it, the copy that is shown in its place. */
  getSurvivingAlert(alert: number): number {
    if (this.folded.burstByAlert[alert] !== NONE) return alert;
    const { file, row } = this.locate(alert);
    return (this.originals.get(file.name)?.[row] ?? 0) - 1;
  }

  /** How many alerts a row stands for: one, unless a cluster folded it. With a match, how many of them that holds. */
  getAlertWeight(alert: number, match?: StepMatch): number {
    if (!this.hasRuns) return 1;
    const { file, row } = this.locate(alert);
    const weight = file.table.runs?.alerts[row] ?? 1;
    return Math.min(weight, (match && this.found.get(match)?.counts?.get(alert)) ?? weight);
  }

  /** The alerts that a match holds. `resolveMatches` must have seen it. */
  getMatchAlerts(match: StepMatch): Uint32Array {
    return this.found.get(match)?.alerts ?? NO_ALERTS;
  }

  getMatchRows(match: StepMatch): Uint32Array {
    return this.found.get(match)?.rows ?? NO_ALERTS;
  }

  async fingerprint(
    alerts: Iterable<number>,
    checkpoint: Checkpoint,
    counts?: Map<number, number>,
  ): Promise<RowFingerprints[]> {
    const all: RowFingerprints[] = [];
    for (const [origin, own] of groupBy(alerts, (alert) => this.getOrigin(alert))) {
      const index = await origin.loadFingerprints(checkpoint);
      const words = new Int32Array(2 * own.length);
      own.forEach((alert, i) => {
        words[2 * i] = index.getHigh(alert - origin.firstAlert);
        words[2 * i + 1] = index.getLow(alert - origin.firstAlert);
      });
      const rows: RowFingerprints = { origin: origin.id, prints: encodeFingerprints(words) };
      if (this.locate(own[0]).file.table.runs)
        rows.counts = own.map((alert) => counts?.get(alert) ?? this.getAlertWeight(alert));
      this.fingerprinted.set(rows, new Int32Array(own));
      all.push(rows);
    }
    return all;
  }

  /** A match's fingerprints once some of its rows have passed to copies in other files. `findReplacement` gives the copy, or `NONE`. */
  async transferFingerprints(
    match: StepMatch,
    findReplacement: (row: number) => number,
    checkpoint: Checkpoint,
  ): Promise<RowFingerprints[]> {
    const { rows = NO_ALERTS, counts, absent = [] } = this.found.get(match) ?? {};
    const holders: number[] = [];
    for (const [origin, own] of groupBy(rows, (row) => this.getOrigin(row))) {
      const prints = await origin.loadFingerprints(checkpoint);
      for (const [other, passing] of groupBy(own, (row) =>
        findReplacement(row) === NONE ? origin : this.getOrigin(findReplacement(row)),
      )) {
        const otherPrints = await other.loadFingerprints(checkpoint);
        for (const row of passing) {
          const at = row - origin.firstAlert;
          const same = other.find(otherPrints, prints.getHigh(at), prints.getLow(at));
          // A copy in another format has another fingerprint. The row's own is kept too, as its file may come back.
          if (same === NONE) holders.push(row, findReplacement(row));
          else holders.push(same);
        }
      }
    }
    return [...(await this.fingerprint(holders, checkpoint, counts)), ...absent];
  }

  async resolveMatches(matches: Iterable<StepMatch>, checkpoint: Checkpoint): Promise<void> {
    for (const match of matches) {
      if (this.found.has(match)) continue;
      const rows: number[] = [];
      let counts: ResolvedMatch['counts'];
      const absent: RowFingerprints[] = [];
      for (const kept of match.rows ?? []) {
        const own = this.fingerprinted.get(kept) ?? (await this.findRows(kept, checkpoint));
        own.forEach((row, at) => {
          if (row === NONE) return;
          rows.push(row);
          if (kept.counts) (counts ??= new Map()).set(row, kept.counts[at]);
        });
        if (own.includes(NONE)) absent.push(filterRows(kept, (at) => own[at] === NONE));
      }
      const found = Uint32Array.from(rows);
      this.found.set(match, { rows: found, alerts: found.map((row) => this.getSurvivingAlert(row)), counts, absent });
    }
  }

  /** One row for each fingerprint, or `NONE`. While its origin is in the case, an identical row elsewhere is not it. */
  private async findRows(kept: RowFingerprints, checkpoint: Checkpoint): Promise<Int32Array> {
    const words = decodeFingerprints(kept);
    const rows = new Int32Array(words.length / 2).fill(NONE);
    const own = this.origins.find(({ id }) => id === kept.origin);
    for (const origin of own ? [own] : this.origins) {
      if (!rows.includes(NONE)) break;
      const index = await origin.loadFingerprints(checkpoint);
      for (let at = 0; at < rows.length; at++)
        if (rows[at] === NONE) rows[at] = origin.find(index, words[2 * at], words[2 * at + 1]);
    }
    return rows;
  }
}

function filterRows(rows: RowFingerprints, keeps: (at: number) => boolean): RowFingerprints {
  const prints = encodeFingerprints(decodeFingerprints(rows).filter((_, word) => keeps(word >> 1)));
  return { ...rows, prints, counts: rows.counts?.filter((_, at) => keeps(at)) };
}
