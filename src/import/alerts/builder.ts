import type { AlertColumns, AlertTable, Signature } from '../../model/alerts';
import type { EntityTable } from '../../model/entity';
import { InputError } from '../../model/errors';
import { LIMITS } from '../../model/limits';
import { formatCount, formatNumber, quoteText } from '../../model/format';
import type { Period } from '../../model/time';
import type { Cells } from '../../table/cells';
import { NONE, resizeColumn, resizeColumns } from '../../table/columns';
import { Dictionary } from '../../table/dictionary';
import { SKIPPED, IMPORTED, type RecordOutcome } from '../layouts/layout';
import { parseCount } from '../column-profile';
import { parsePortBytes } from '../ports';
import type { ByteRange, RecordPosition } from '../split/chunks';
import type { TimePart, TimeReader } from '../time/time-reader';
import { INVALID_ENDPOINT, EndpointReader, type EndpointPart } from './endpoint-reader';
import { EntityReader } from './entities';
import { SLOT, type PickedCells } from './slots';
import type { RecordRules } from './rules';
import { resolveSeverities } from './severity';
import { SignatureReader, type SignaturePart } from './signatures';

const INITIAL_CAPACITY = 4096;
/** A row that claims more alerts counts as this many, so that sums stay within 32 bits. */
const MAX_COUNT = 1_000_000;
/** The most that the narrow columns hold. The ends leave room for those that one more row can add. */
const MAX_NARROW = { offset: 2 ** 32 - 1, length: 2 ** 16 - 1, ends: 2 ** 15 - 16 };

/** The alerts in one range of a file, as plain data that a thread can send. Its ids and record numbers are its own. */
export interface AlertPart {
  columns: AlertColumns;
  repeats: Uint32Array;
  rowsWithLists: number;
  signatures: SignaturePart;
  ends: EndpointPart;
  entities?: EntityTable;
  times: TimePart;
}

/** Turns records into the columns of an alert table. Every format ends up here. */
export class AlertBuilder {
  private count = 0;
  private columns: AlertColumns = {
    time: new Float64Array(0),
    signature: new Uint16Array(0),
    source: new Int16Array(0),
    target: new Int16Array(0),
    port: new Uint16Array(0),
    sourcePort: new Uint16Array(0),
    severity: new Uint8Array(0),
    record: new Uint32Array(0),
    offset: new Uint32Array(0),
    length: new Uint16Array(0),
  };
  /** For each row, how many alerts it stands for beyond the first. Empty until some row gives a count. */
  private repeats = new Uint32Array(0);
  private rowsWithLists = 0;
  private readonly ends = new EndpointReader();
  private readonly entities = new EntityReader();
  private readonly counts = new Dictionary((text) => Math.min(MAX_COUNT, parseCount(text) ?? 1));
  private readonly signatures = new SignatureReader();

  constructor(
    private readonly clock: TimeReader,
    private readonly range: ByteRange,
  ) {
    if (range.end > MAX_NARROW.offset) this.columns.offset = new Float64Array(0);
  }

  add(cells: Cells, picked: PickedCells, rules: RecordRules, record: number, place: RecordPosition): RecordOutcome {
    const { cellBySlot, hints, mentions } = picked;
    const isAlert = rules.isAlert(cells, picked);
    if (isAlert === false) return SKIPPED;
    const signatureCell =
      isAlert && cellBySlot[SLOT.signature] === NONE ? cellBySlot[SLOT.otherwise] : cellBySlot[SLOT.signature];
    if (signatureCell === NONE) return rules.mixed && !isAlert ? SKIPPED : 'it has no signature';

    const row = this.count;
    if (row === this.columns.time.length) this.growColumns(row + 1, place.offset);
    this.widenColumns(place.length);
    const problem = this.readEndpoints(cells, picked, rules, row);
    if (problem) return problem;
    const time = this.clock.read(
      cells,
      cellBySlot[SLOT.time],
      cellBySlot[SLOT.date],
      row,
      rules.readTimeHints(cells, picked),
    );
    if (typeof time === 'string') return time;
    if (rules.isRepeat(cells, picked)) return SKIPPED;

    const { columns } = this;
    if (mentions.length) this.entities.read(cells, mentions, row);
    if (columns.target[row] === NONE) {
      const person = this.entities.findPerson(row);
      columns.target[row] = person === NONE ? this.ends.addNoDevice() : this.ends.addPerson(person);
    }
    if (cellBySlot[SLOT.count] !== NONE) this.readCount(cells, cellBySlot[SLOT.count], row);
    columns.time[row] = time;
    columns.signature[row] = this.signatures.read(cells, signatureCell, hints);
    columns.severity[row] = rules.readSeverity(cells, picked);
    columns.record[row] = record;
    columns.offset[row] = place.offset;
    columns.length[row] = place.length;
    this.count++;
    return IMPORTED;
  }

  toPart(): AlertPart {
    const { count, rowsWithLists } = this;
    return {
      columns: resizeColumns(this.columns, count),
      repeats: this.repeats.slice(0, count),
      rowsWithLists,
      signatures: this.signatures.toPart(),
      ends: this.ends.toPart(),
      entities: this.entities.finish(count).entities,
      times: this.clock.toPart(count),
    };
  }

  /** Adds a part as though its records were read here, after `recordsBefore` others. False if it cannot. */
  append(part: AlertPart, recordsBefore: number): boolean {
    if (part.entities && !this.entities.hasRoomFor(part.entities)) return false;
    const firstRow = this.count;
    const { signature, source, target, record, offset } = part.columns;
    this.count += record.length;
    if (this.count > this.columns.time.length) this.growColumns(this.count, offset[offset.length - 1]);
    const signatureIds = this.signatures.append(part.signatures);
    const entityIds = part.entities ? this.entities.append(part.entities, firstRow) : new Int32Array(0);
    const endIds = this.ends.append(part.ends, entityIds);
    this.clock.append(part.times, firstRow);
    this.rowsWithLists += part.rowsWithLists;

    this.widenColumns(part.columns.length instanceof Uint32Array ? Infinity : 0);
    const { columns } = this;
    for (const name of ['time', 'port', 'sourcePort', 'severity', 'offset', 'length'] as const)
      columns[name].set(part.columns[name], firstRow);
    for (let row = 0; row < record.length; row++) {
      columns.signature[firstRow + row] = signatureIds[signature[row]];
      columns.source[firstRow + row] = source[row] === NONE ? NONE : endIds[source[row]];
      columns.target[firstRow + row] = endIds[target[row]];
      columns.record[firstRow + row] = recordsBefore + record[row];
    }
    if (part.repeats.length) {
      this.repeats = resizeColumn(this.repeats, this.columns.time.length);
      this.repeats.set(part.repeats, firstRow);
    }
    return true;
  }

  finish(severityKey: string): { alerts: AlertTable; assumed: string[] } {
    const { count, clock, rowsWithLists } = this;
    const columns = resizeColumns(this.columns, count);
    const signatures = this.signatures.finish().map(dropParentTechniques);
    clock.resolve(columns.time);
    const names = signatures.map(({ name }) => name);
    const { entities, assumed: aboutEntities } = this.entities.finish(count);
    const assumed = [
      ...clock.assumed,
      ...aboutEntities,
      ...resolveSeverities(columns.severity, { idByRow: columns.signature, names }, severityKey),
    ];
    if (rowsWithLists)
      assumed.push(`Of the several sources or targets in ${formatCount(rowsWithLists, 'record')}, the first is used.`);
    const runs = this.repeats.length
      ? { alerts: resizeColumn(this.repeats, count).map((more) => more + 1), length: new Float64Array(count) }
      : undefined;
    return {
      alerts: {
        count,
        columns,
        signatures,
        ends: this.ends.finish(entities),
        entities,
        period: findPeriod(columns.time),
        runs,
      },
      assumed,
    };
  }

  /** Fills in a row's ends and ports, or says which of them is damaged. */
  private readEndpoints(cells: Cells, picked: PickedCells, rules: RecordRules, row: number): string | undefined {
    const { ends, columns } = this;
    const { cellBySlot } = picked;
    let source = ends.read(cells, cellBySlot[SLOT.source], cellBySlot[SLOT.sourceName]);
    const sourcePort = readPort(cells, cellBySlot[SLOT.sourcePort], ends.port, rules);
    const isSourceList = ends.wasList;
    const isFromHost = ends.wasLoopback;
    let target = ends.read(cells, cellBySlot[SLOT.target], cellBySlot[SLOT.targetName]);
    const port = readPort(cells, cellBySlot[SLOT.port], ends.port, rules);
    if (isSourceList || ends.wasList) this.rowsWithLists++;
    if (source === INVALID_ENDPOINT) return describeInvalidEndpoint(cells, cellBySlot, SLOT.source);
    if (target === INVALID_ENDPOINT) return describeInvalidEndpoint(cells, cellBySlot, SLOT.target);
    if (ends.isUnspecified(target)) {
      target = NONE;
      if (ends.isUnspecified(source)) source = NONE;
    }

    // A loopback address is the reporting host itself.
    const isOnHost = ends.wasLoopback;
    if (isFromHost) source = NONE;
    const needsHost = rules.hostIsSensor ? source === NONE && target === NONE : source === NONE || target === NONE;
    if (needsHost || isOnHost) {
      const host = ends.read(cells, cellBySlot[SLOT.host], rules.findHostName(cells, picked));
      if (host === INVALID_ENDPOINT) return describeInvalidEndpoint(cells, cellBySlot, SLOT.host);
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
    const count = this.counts.decode(cells, cell);
    if (count < 2) return;
    if (row >= this.repeats.length) this.repeats = resizeColumn(this.repeats, this.columns.time.length);
    this.repeats[row] = count - 1;
  }

  /** Ten million alerts take 100 MB less in narrow columns, and most files never need others. */
  private widenColumns(recordLength: number): void {
    const { columns } = this;
    if (recordLength > MAX_NARROW.length && columns.length instanceof Uint16Array)
      columns.length = new Uint32Array(columns.length);
    if (this.ends.count <= MAX_NARROW.ends || columns.source instanceof Int32Array) return;
    columns.source = new Int32Array(columns.source);
    columns.target = new Int32Array(columns.target);
  }

  /** Makes room for at least `rows`, and for as many as the bytes up to `offset` suggest, so that columns are rarely copied. */
  private growColumns(rows: number, offset: number): void {
    if (rows > LIMITS.alerts) throw new InputError(`it has over ${formatNumber(LIMITS.alerts)} alerts`);
    const { start, end } = this.range;
    const expected = rows > 1 ? (1.1 * rows * (end - start)) / (offset - start) : 0;
    this.columns = resizeColumns(this.columns, Math.min(LIMITS.alerts, Math.ceil(expected) + INITIAL_CAPACITY));
  }
}

function findPeriod(times: Float64Array): Period {
  let start = Infinity;
  let end = -Infinity;
  for (let row = 0; row < times.length; row++) {
    if (times[row] < start) start = times[row];
    if (times[row] > end) end = times[row];
  }
  return { start, end };
}

/** A sub-technique says all that its parent does. */
function dropParentTechniques(signature: Signature): Signature {
  const parents = new Set(signature.attack.flatMap((id) => /^(T\d{4})\.\d/i.exec(id)?.[1] ?? []));
  return { ...signature, attack: signature.attack.filter((id) => !parents.has(id)) };
}

/** A port's own cell goes before a port that stood after the address. */
function readPort(cells: Cells, cell: number, afterAddress: number, rules: RecordRules): number {
  if (cell === NONE) return afterAddress;
  const port = parsePortBytes(cells.bytes, cells.starts[cell], cells.ends[cell], true);
  return port === NONE ? rules.formattedPorts.decode(cells, cell) : port;
}

/** The slot of an end's name follows that of its address. */
function describeInvalidEndpoint(cells: Cells, cellBySlot: Int32Array, addressSlot: number): string {
  const cell = cellBySlot[addressSlot] === NONE ? cellBySlot[addressSlot + 1] : cellBySlot[addressSlot];
  return `${quoteText(cells.text(cell))} is not an address or a host name`;
}
