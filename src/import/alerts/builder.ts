import type { AlertColumns, AlertTable } from '../../model/alerts';
import { InputError } from '../../model/errors';
import { LIMITS } from '../../model/limits';
import type { SeverityScale } from '../../model/source';
import { numeral, quoted } from '../../model/words';
import type { Cells } from '../../table/cells';
import { NONE, resizedAll } from '../../table/columns';
import { Dictionary } from '../../table/dictionary';
import { SKIPPED, TAKEN, type Outcome } from '../layouts/layout';
import type { Place } from '../split/chunks';
import type { Clock } from '../time/clock';
import { DAMAGED, EndReader, portAt } from './ends';
import { EntityReader } from './entities';
import type { AlertFormat } from './format';
import { ROLE, type Picked } from './picker';
import { settleSeverities, severityCode } from './severity';
import { SignatureReader } from './signatures';

const FIRST_ROOM = 4096;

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
  private readonly ends = new EndReader();
  private readonly entities = new EntityReader();
  private readonly signatures = new SignatureReader();
  private readonly severities = new Dictionary(severityCode);

  constructor(
    private readonly format: AlertFormat | undefined,
    private readonly clock: Clock,
    private readonly fileBytes: number,
  ) {}

  add(cells: Cells, { cellOf, hints, mentions }: Picked, record: number, place: Place): Outcome {
    const { ends, format } = this;
    if (cellOf[ROLE.signature] === NONE) return format?.mixed ? SKIPPED : 'it has no signature';

    let source = ends.read(cells, cellOf[ROLE.source], cellOf[ROLE.sourceName]);
    const sourcePort = readPort(cells, cellOf[ROLE.sourcePort], ends.port);
    let target = ends.read(cells, cellOf[ROLE.target], cellOf[ROLE.targetName]);
    const port = readPort(cells, cellOf[ROLE.port], ends.port);
    if (source === DAMAGED) return damaged(cells, cellOf, ROLE.source);
    if (target === DAMAGED) return damaged(cells, cellOf, ROLE.target);
    if (format?.hostIsSensor ? source === NONE && target === NONE : source === NONE || target === NONE) {
      const host = ends.read(cells, cellOf[ROLE.host], cellOf[ROLE.hostName]);
      if (host === DAMAGED) return damaged(cells, cellOf, ROLE.host);
      if (target === NONE) target = host;
      else if (ends.isPublic(target)) source = host;
    }

    const row = this.count;
    const time = this.clock.read(cells, cellOf[ROLE.time], cellOf[ROLE.date], row);
    if (typeof time === 'string') return time;
    if (row === this.columns.time.length) this.makeRoom(place.offset);
    if (mentions.length) this.entities.read(cells, mentions, row);
    if (target === NONE) {
      const person = this.entities.findPerson(row);
      target = person === NONE ? ends.nobody() : ends.person(person);
    }
    const { columns } = this;
    columns.time[row] = time;
    columns.signature[row] = this.signatures.read(cells, cellOf[ROLE.signature], hints);
    columns.source[row] = source;
    columns.target[row] = target;
    columns.port[row] = port;
    columns.sourcePort[row] = sourcePort;
    columns.severity[row] = cellOf[ROLE.severity] === NONE ? 0 : this.severities.valueOf(cells, cellOf[ROLE.severity]);
    columns.record[row] = record;
    columns.offset[row] = place.offset;
    columns.length[row] = place.length;
    this.count++;
    return TAKEN;
  }

  finish(severityKey: string, scale?: SeverityScale): { alerts: AlertTable; assumed: string[] } {
    const { count, clock } = this;
    const columns = resizedAll(this.columns, count);
    const signatures = this.signatures.finish();
    clock.settle(columns.time);
    const names = signatures.map(({ name }) => name);
    const { entities, assumed: aboutEntities } = this.entities.finish(count);
    const assumed = [
      ...clock.assumed,
      ...aboutEntities,
      ...settleSeverities(columns.severity, { of: columns.signature, names }, severityKey, scale),
    ];
    const period = { start: Infinity, end: -Infinity };
    for (let row = 0; row < count; row++) {
      period.start = Math.min(period.start, columns.time[row]);
      period.end = Math.max(period.end, columns.time[row]);
    }
    return { alerts: { count, columns, signatures, ends: this.ends.finish(entities), entities, period }, assumed };
  }

  /** Sizes the columns from the share of the file read so far, so that they are rarely copied. */
  private makeRoom(bytesDone: number): void {
    if (this.count >= LIMITS.alerts) throw new InputError(`it has over ${numeral(LIMITS.alerts)} alerts`);
    const expected = this.count ? (1.1 * this.count * this.fileBytes) / bytesDone : 0;
    this.columns = resizedAll(this.columns, Math.min(LIMITS.alerts, Math.ceil(expected) + FIRST_ROOM));
  }
}

/** A port's own cell goes before a port that stood after the address. */
function readPort(cells: Cells, cell: number, afterAddress: number): number {
  return cell === NONE ? afterAddress : Math.max(0, portAt(cells.bytes, cells.starts[cell], cells.ends[cell]));
}

function damaged(cells: Cells, cellOf: Int32Array, addressRole: number): string {
  const cell = cellOf[addressRole] === NONE ? cellOf[addressRole + 1] : cellOf[addressRole];
  return `${quoted(cells.text(cell))} is not an address or a host name`;
}
