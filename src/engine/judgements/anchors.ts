// From alerts to the fingerprints that the journal keeps, and back.
import { fromUint8Array, toUint8Array } from 'js-base64';
import type { Folded } from '../../analysis/fold';
import type { Checkpoint } from '../../model/task';
import type { Match, Rows } from '../../model/triage';
import { lowerBound, NONE } from '../../table/columns';
import { groupBy, Groups, oncePer } from '../../table/groups';
import type { Source } from '../sources';
import { Origin, originIdOf } from './origin';

const NO_ALERTS = new Uint32Array();

const encode = (words: Int32Array): string => fromUint8Array(new Uint8Array(words.buffer));

const decode = oncePer(({ prints }: Rows) => {
  const bytes = toUint8Array(prints);
  return new Int32Array(bytes.buffer, bytes.byteOffset, 2 * (bytes.length >>> 3));
});

interface Found {
  /** The rows that have the fingerprints, also those that an overlap has dropped. */
  rows: Uint32Array;
  /** The same, with each dropped row replaced by the copy that survived. */
  alerts: Uint32Array;
  /** For the rows that a cluster folded: how many alerts each stood for then. */
  counts: Map<number, number>;
  /** The fingerprints that no row of the case has. */
  absent: Rows[];
}

/** Finds the alerts of journal entries in one fold. Alerts are numbered over all files, as in `burstOf`. */
export class Anchors {
  readonly origins: Origin[];
  private readonly found = new WeakMap<Match, Found>();
  private readonly hasRuns: boolean;
  private byBurst?: Groups;

  constructor(
    private readonly folded: Folded,
    sources: readonly Source[],
    /** For each file, and each row that an overlap has dropped from it: the surviving copy, plus one. */
    private readonly originals: Map<string, Uint32Array>,
  ) {
    const sourceNamed = new Map(sources.map((source) => [source.file.name, source]));
    const parts = folded.files.flatMap(({ name, table, firstAlert }) => {
      const source = sourceNamed.get(name);
      return source ? [{ source, table, firstAlert }] : [];
    });
    const byOrigin = groupBy(parts, ({ source }) => originIdOf(source));
    this.origins = Array.from(byOrigin, ([id, own]) => new Origin(id, own[0].firstAlert, own));
    this.hasRuns = folded.files.some(({ table }) => table.runs);
  }

  alertsIn(burst: number): Uint32Array {
    this.byBurst ??= new Groups(this.folded.burstOf, this.folded.bursts.count);
    return this.byBurst.of(burst);
  }

  /** The file and the row of an alert. */
  locate(alert: number): { file: Folded['files'][number]; row: number } {
    const { files } = this.folded;
    const file = files[lowerBound(files.length, (at) => files[at].firstAlert, alert + 1) - 1];
    return { file, row: alert - file.firstAlert };
  }

  originOf(alert: number): Origin {
    const { origins } = this;
    return origins[lowerBound(origins.length, (at) => origins[at].firstAlert, alert + 1) - 1];
  }

  /** The alert itself or, if an overlap has dropped it, the copy that is shown in its place. */
  survivorOf(alert: number): number {
    if (this.folded.burstOf[alert] !== NONE) return alert;
    const { file, row } = this.locate(alert);
    return (this.originals.get(file.name)?.[row] ?? 0) - 1;
  }

  /** How many alerts a row stands for: one, unless a cluster folded it. With a match, how many of them that holds. */
  weightOf(alert: number, match?: Match): number {
    if (!this.hasRuns) return 1;
    const { file, row } = this.locate(alert);
    const weight = file.table.runs?.alerts[row] ?? 1;
    return Math.min(weight, (match && this.found.get(match)?.counts.get(alert)) ?? weight);
  }

  /** The alerts that a match holds. `search` must have seen it. */
  alertsOf(match: Match): Uint32Array {
    return this.found.get(match)?.alerts ?? NO_ALERTS;
  }

  rowsOf(match: Match): Uint32Array {
    return this.found.get(match)?.rows ?? NO_ALERTS;
  }

  async fingerprint(alerts: Iterable<number>, checkpoint: Checkpoint, counts?: Map<number, number>): Promise<Rows[]> {
    const all: Rows[] = [];
    for (const [origin, own] of groupBy(alerts, (alert) => this.originOf(alert))) {
      const index = await origin.fingerprints(checkpoint);
      const words = new Int32Array(2 * own.length);
      own.forEach((alert, i) => {
        words[2 * i] = index.part(alert - origin.firstAlert, 0);
        words[2 * i + 1] = index.part(alert - origin.firstAlert, 1);
      });
      const rows: Rows = { origin: origin.id, prints: encode(words) };
      if (this.locate(own[0]).file.table.runs)
        rows.counts = own.map((alert) => counts?.get(alert) ?? this.weightOf(alert));
      all.push(rows);
    }
    return all;
  }

  /** A match's fingerprints once some of its rows have passed to copies in other files. `heirOf` gives those, or `NONE`. */
  async passOn(match: Match, heirOf: (row: number) => number, checkpoint: Checkpoint): Promise<Rows[]> {
    const { rows = NO_ALERTS, counts, absent = [] } = this.found.get(match) ?? {};
    const holders: number[] = [];
    for (const [origin, own] of groupBy(rows, (row) => this.originOf(row))) {
      const prints = await origin.fingerprints(checkpoint);
      for (const [other, passing] of groupBy(own, (row) =>
        heirOf(row) === NONE ? origin : this.originOf(heirOf(row)),
      )) {
        const otherPrints = await other.fingerprints(checkpoint);
        for (const row of passing) {
          const at = row - origin.firstAlert;
          const same = other.find(otherPrints, prints.part(at, 0), prints.part(at, 1));
          // A copy in other words does not stand for the row itself, whose file may come back.
          if (same === NONE) holders.push(row, heirOf(row));
          else holders.push(same);
        }
      }
    }
    return [...(await this.fingerprint(holders, checkpoint, counts)), ...absent];
  }

  async search(matches: Iterable<Match>, checkpoint: Checkpoint): Promise<void> {
    for (const match of matches) {
      if (this.found.has(match)) continue;
      const rows: number[] = [];
      const counts = new Map<number, number>();
      const absent: Rows[] = [];
      for (const kept of match.rows ?? []) {
        const own = await this.findRows(kept, checkpoint);
        own.forEach((row, at) => {
          if (row === NONE) return;
          rows.push(row);
          if (kept.counts) counts.set(row, kept.counts[at]);
        });
        if (own.includes(NONE)) absent.push(filterRows(kept, (at) => own[at] === NONE));
      }
      const found = Uint32Array.from(rows);
      this.found.set(match, { rows: found, alerts: found.map((row) => this.survivorOf(row)), counts, absent });
    }
  }

  /** One row for each fingerprint, or `NONE`. While its origin is in the case, an identical row elsewhere is not it. */
  private async findRows(kept: Rows, checkpoint: Checkpoint): Promise<Int32Array> {
    const words = decode(kept);
    const rows = new Int32Array(words.length / 2).fill(NONE);
    const own = this.origins.find(({ id }) => id === kept.origin);
    for (const origin of own ? [own] : this.origins) {
      if (!rows.includes(NONE)) break;
      const index = await origin.fingerprints(checkpoint);
      for (let at = 0; at < rows.length; at++)
        if (rows[at] === NONE) rows[at] = origin.find(index, words[2 * at], words[2 * at + 1]);
    }
    return rows;
  }
}

function filterRows(rows: Rows, keeps: (at: number) => boolean): Rows {
  const prints = encode(decode(rows).filter((_, word) => keeps(word >> 1)));
  return { ...rows, prints, counts: rows.counts?.filter((_, at) => keeps(at)) };
}
