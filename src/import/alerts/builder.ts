import type { AlertColumns, AlertTable, Signature } from '../../model/alerts';
import { InputError } from '../../model/errors';
import { LIMITS } from '../../model/limits';
import { counted, numeral, quoted } from '../../model/words';
import type { Cells } from '../../table/cells';
import { NONE, resized, resizedAll } from '../../table/columns';
import { Dictionary } from '../../table/dictionary';
import { SKIPPED, TAKEN, type Outcome } from '../layouts/layout';
import { parseCount } from '../profile';
import type { Place } from '../split/chunks';
import type { Clock } from '../time/clock';
import { DAMAGED, EndReader, portAt } from './ends';
import { EntityReader } from './entities';
import { SLOT, type Picked } from './picker';
import type { RecordRules } from './rules';
import { settleSeverities } from './severity';
import { SignatureReader } from './signatures';

const FIRST_ROOM = 4096;
/** A row that claims more alerts counts as this many, so that sums stay within 32 bits. */
const HIGHEST_COUNT = 1_000_000;
const FIRST_NON_ASCII = 0x80;

/** Turns records into the columns of an alert table. Every format ends up here. */
export class AlertBuilder {
  private count = 0;
  private columns: AlertColumns = {
    time: new Float64Array(0),
    signature: new Uint16Array(0),
    source: new Int32Array(0),
    target: new Int32Array(0),
    port: new Uint16Array(0),
    sourcePort: new Uint16Array(0),
    severity: new Uint8Array(0),
    record: new Uint32Array(0),
    offset: new Float64Array(0),
    length: new Uint32Array(0),
  };
  /** For each row, how many alerts it stands for beyond the first. Empty until some row gives a count. */
  private repeats = new Uint32Array(0);
  private rowsWithLists = 0;
  private readonly ends = new EndReader();
  private readonly entities = new EntityReader();
  private readonly counts = new Dictionary((text) => Math.min(HIGHEST_COUNT, parseCount(text) ?? 1));
  private readonly signatures = new SignatureReader();

  constructor(
    private readonly clock: Clock,
    private readonly fileBytes: number,
  ) {}

  add(cells: Cells, picked: Picked, rules: RecordRules, record: number, place: Place): Outcome {
    const { cellOf, hints, mentions } = picked;
    const isAlert = rules.isAlert(cells, picked);
    if (isAlert === false) return SKIPPED;
    const signatureCell = isAlert && cellOf[SLOT.signature] === NONE ? cellOf[SLOT.otherwise] : cellOf[SLOT.signature];
    if (signatureCell === NONE) return rules.mixed && !isAlert ? SKIPPED : 'it has no signature';

    const row = this.count;
    if (row === this.columns.time.length) this.makeRoom(place.offset);
    const damage = this.readEnds(cells, picked, rules, row);
    if (damage) return damage;
    const time = this.clock.read(cells, cellOf[SLOT.time], cellOf[SLOT.date], row, rules.readStated(cells, picked));
    if (typeof time === 'string') return time;
    if (rules.isRepeat(cells, picked)) return SKIPPED;

    const { columns } = this;
    if (mentions.length) this.entities.read(cells, mentions, row);
    if (columns.target[row] === NONE) {
      const person = this.entities.findPerson(row);
      columns.target[row] = person === NONE ? this.ends.nobody() : this.ends.person(person);
    }
    if (cellOf[SLOT.count] !== NONE) this.readCount(cells, cellOf[SLOT.count], row);
    columns.time[row] = time;
    columns.signature[row] = this.signatures.read(cells, signatureCell, hints);
    columns.severity[row] = rules.readSeverity(cells, picked);
    columns.record[row] = record;
    columns.offset[row] = place.offset;
    columns.length[row] = place.length;
    this.count++;
    return TAKEN;
  }

  finish(severityKey: string): { alerts: AlertTable; assumed: string[] } {
    const { count, clock, rowsWithLists } = this;
    const columns = resizedAll(this.columns, count);
    const signatures = this.signatures.finish().map(withoutParents);
    clock.settle(columns.time);
    const names = signatures.map(({ name }) => name);
    const { entities, assumed: aboutEntities } = this.entities.finish(count);
    const assumed = [
      ...clock.assumed,
      ...aboutEntities,
      ...settleSeverities(columns.severity, { of: columns.signature, names }, severityKey),
    ];
    if (rowsWithLists)
      assumed.push(`Of the several sources or targets in ${counted(rowsWithLists, 'record')}, the first is used.`);
    const period = { start: Infinity, end: -Infinity };
    for (let row = 0; row < count; row++) {
      period.start = Math.min(period.start, columns.time[row]);
      period.end = Math.max(period.end, columns.time[row]);
    }
    const runs = this.repeats.length
      ? { alerts: resized(this.repeats, count).map((more) => more + 1), length: new Float64Array(count) }
      : undefined;
    return {
      alerts: { count, columns, signatures, ends: this.ends.finish(entities), entities, period, runs },
      assumed,
    };
  }

  /** Fills in a row's ends and ports, or says which of them is damaged. */
  private readEnds(cells: Cells, picked: Picked, rules: RecordRules, row: number): string | undefined {
    const { ends, columns } = this;
    const { cellOf } = picked;
    let source = ends.read(cells, cellOf[SLOT.source], cellOf[SLOT.sourceName]);
    const sourcePort = readPort(cells, cellOf[SLOT.sourcePort], ends.port);
    const { wasList: hadList, wasLoopback: isFromHost } = ends;
    let target = ends.read(cells, cellOf[SLOT.target], cellOf[SLOT.targetName]);
    const port = readPort(cells, cellOf[SLOT.port], ends.port);
    if (hadList || ends.wasList) this.rowsWithLists++;
    if (source === DAMAGED) return describeDamage(cells, cellOf, SLOT.source);
    if (target === DAMAGED) return describeDamage(cells, cellOf, SLOT.target);

    // A loopback address is the reporting host itself.
    const isOnHost = ends.wasLoopback;
    if (isFromHost) source = NONE;
    const needsHost = rules.hostIsSensor ? source === NONE && target === NONE : source === NONE || target === NONE;
    if (needsHost || isOnHost) {
      const host = ends.read(cells, cellOf[SLOT.host], cellOf[SLOT.hostName]);
      if (host === DAMAGED) return describeDamage(cells, cellOf, SLOT.host);
      if (target === NONE || (isOnHost && host !== NONE)) target = host;
      else if (source === NONE && (isFromHost || ends.isPublic(target))) source = host;
    }
    const isReversed = source !== NONE && target !== NONE && rules.isReversed(cells, picked, sourcePort, port);
    columns.source[row] = isReversed ? target : source;
    columns.target[row] = isReversed ? source : target;
    columns.sourcePort[row] = isReversed ? port : sourcePort;
    columns.port[row] = isReversed ? sourcePort : port;
    return undefined;
  }

  private readCount(cells: Cells, cell: number, row: number): void {
    const count = this.counts.valueOf(cells, cell);
    if (count < 2) return;
    if (row >= this.repeats.length) this.repeats = resized(this.repeats, this.columns.time.length);
    this.repeats[row] = count - 1;
  }

  /** Sizes the columns from the share of the file read so far, so that they are rarely copied. */
  private makeRoom(bytesDone: number): void {
    if (this.count >= LIMITS.alerts) throw new InputError(`it has over ${numeral(LIMITS.alerts)} alerts`);
    const expected = this.count ? (1.1 * this.count * this.fileBytes) / bytesDone : 0;
    this.columns = resizedAll(this.columns, Math.min(LIMITS.alerts, Math.ceil(expected) + FIRST_ROOM));
  }
}

/** A sub-technique says all that its parent does. */
function withoutParents(signature: Signature): Signature {
  const parents = new Set(signature.attack.flatMap((id) => /^(T\d{4})\.\d/i.exec(id)?.[1] ?? []));
  return { ...signature, attack: signature.attack.filter((id) => !parents.has(id)) };
}

/** A port's own cell goes before a port that stood after the address. */
function readPort(cells: Cells, cell: number, afterAddress: number): number {
  if (cell === NONE) return afterAddress;
  const start = cells.starts[cell];
  if (cells.bytes[start] < FIRST_NON_ASCII) return Math.max(0, portAt(cells.bytes, start, cells.ends[cell]));
  // Full-width digits, as typed on an East Asian keyboard.
  const narrow = new TextEncoder().encode(cells.text(cell).normalize('NFKC'));
  return Math.max(0, portAt(narrow, 0, narrow.length));
}

/** The slot of an end's name follows that of its address. */
function describeDamage(cells: Cells, cellOf: Int32Array, addressSlot: number): string {
  const cell = cellOf[addressSlot] === NONE ? cellOf[addressSlot + 1] : cellOf[addressSlot];
  return `${quoted(cells.text(cell))} is not an address or a host name`;
}
