// A plan's rules, made quick enough to run once a record: each distinct value is tested only once.
import { toFieldKey } from '../../model/field-names';
import type { SeverityScale } from '../../model/source';
import type { Cells } from '../../table/cells';
import { NONE } from '../../table/columns';
import { Dictionary } from '../../table/dictionary';
import { cleanText } from '../../model/clean-text';
import { parsePort } from '../ports';
import { includesCell } from '../split/bytes';
import type { RecordTimeHints } from '../time/time-reader';
import { compileTimeFormat } from '../time/parse';
import { findZoneInFieldName, parseZone } from '../time/zones';
import { isLastResort, SLOT, type PickedCells } from './slots';
import { SYSLOG_HOST_KEY, type AlertPlan } from './plan';
import { findOwnSeverity, isPriority, resolveSeverity, parseSeverityCode } from './severity';

/** In any case of letters, which a SIEM or a spreadsheet may have changed. */
function createCachedTest(pattern?: RegExp): Dictionary<boolean> | undefined {
  const anyCase = pattern && new RegExp(pattern, 'i');
  return anyCase && new Dictionary((text) => anyCase.test(cleanText(text)));
}

function areEqual(cells: Cells, one: number, other: number): boolean {
  const { starts, ends } = cells;
  if (one === NONE || other === NONE || ends[one] - starts[one] !== ends[other] - starts[other]) return false;
  return includesCell(cells, one, other);
}

export class RecordRules {
  readonly mixed: boolean;
  readonly hostIsSensor: boolean;
  /** For the ports that are more than digits. */
  readonly formattedPorts = new Dictionary((text) => parsePort(text, this.plan.portSeparator));
  private readonly alert?: Dictionary<boolean>;
  private readonly skip?: Dictionary<boolean>;
  private readonly answer?: Dictionary<boolean>;
  private readonly outbound?: Dictionary<boolean>;
  private readonly falling?: Dictionary<boolean>;
  private readonly update?: Dictionary<boolean>;
  private readonly findings = new Dictionary(() => ({ isKept: false, isCreated: false }));
  /** For each key of the severity, its codes. Those of a known scale are final. */
  private readonly severities: Dictionary<number>[];
  private readonly zones = new Dictionary(parseZone);
  private readonly formats = new Dictionary(compileTimeFormat);
  /** For each key of the time, the zone that its field's name states. */
  private readonly namedZones: RecordTimeHints['zone'][];
  private readonly timeHints: RecordTimeHints = { zone: undefined, format: undefined };

  constructor(
    private readonly plan: AlertPlan,
    private readonly chosenScale?: SeverityScale,
  ) {
    this.mixed = plan.mixed ?? false;
    this.hostIsSensor = plan.hostIsSensor ?? false;
    this.alert = createCachedTest(plan.alertIf);
    this.skip = createCachedTest(plan.skipIf);
    this.answer = createCachedTest(plan.answerIf);
    this.outbound = createCachedTest(plan.outboundIf);
    this.falling = createCachedTest(plan.fallingIf);
    this.update = createCachedTest(plan.updateIf);
    this.severities = (plan.keys.severity ?? []).map((key) => {
      const scale = chosenScale ?? plan.scales?.[key] ?? plan.scale;
      const own = chosenScale ? undefined : plan.severities;
      return new Dictionary((text) => findOwnSeverity(text, own) ?? resolveSeverity(parseSeverityCode(text), scale));
    });
    const fieldByKey = new Map(plan.fields.toReversed().map((field) => [toFieldKey(field), field]));
    this.namedZones = (plan.keys.time ?? []).map((key) => findZoneInFieldName(fieldByKey.get(key) ?? ''));
  }

  /** Nothing if the record does not say. */
  isAlert(cells: Cells, { cellBySlot }: PickedCells): boolean | undefined {
    if (cellBySlot[SLOT.subkind] !== NONE && this.skip?.decode(cells, cellBySlot[SLOT.subkind])) return false;
    return cellBySlot[SLOT.kind] === NONE ? undefined : this.alert?.decode(cells, cellBySlot[SLOT.kind]);
  }

  /** A finding counts once, however often it is updated and in whichever order its records come. */
  isRepeat(cells: Cells, { cellBySlot }: PickedCells): boolean {
    if (cellBySlot[SLOT.finding] === NONE) return false;
    const finding = this.findings.decode(cells, cellBySlot[SLOT.finding]);
    const activity = cellBySlot[SLOT.activity];
    const isUpdate = !this.update || (activity !== NONE && this.update.decode(cells, activity));
    const isRepeat = finding.isKept && (isUpdate || !finding.isCreated);
    finding.isKept = true;
    finding.isCreated ||= !isUpdate;
    return isRepeat;
  }

  /** Whether the record says that its source is not the one who acted, as for a packet that answered a request. */
  isReversed(cells: Cells, { cellBySlot }: PickedCells, sourcePort: number, port: number): boolean {
    const direction = cellBySlot[SLOT.direction];
    const isFromServer = sourcePort > 0 && sourcePort < port;
    if (this.outbound) return direction === NONE ? isFromServer : this.outbound.decode(cells, direction);
    if (!this.answer || areEqual(cells, cellBySlot[SLOT.victim], cellBySlot[SLOT.target])) return false;
    if (cellBySlot[SLOT.client] !== NONE) return areEqual(cells, cellBySlot[SLOT.client], cellBySlot[SLOT.target]);
    if (direction !== NONE)
      return this.answer.decode(cells, direction) && (isFromServer || !this.plan.answerNeedsPorts);
    // A rule may also call the sender the target because it is the one that calls home.
    return isFromServer && areEqual(cells, cellBySlot[SLOT.victim], cellBySlot[SLOT.source]);
  }

  /** The cell of the host's name. A line's sender is often a console, so it gives no name to an address in the record. */
  findHostName(cells: Cells, { cellBySlot, rankBySlot }: PickedCells): number {
    const address = cellBySlot[SLOT.host];
    const isSender = this.plan.keys.hostName?.[rankBySlot[SLOT.hostName]] === SYSLOG_HOST_KEY;
    return isSender && address !== NONE && !isLastResort(cells, address, SLOT.host) ? NONE : cellBySlot[SLOT.hostName];
  }

  readSeverity(cells: Cells, { cellBySlot, rankBySlot }: PickedCells): number {
    if (cellBySlot[SLOT.severity] === NONE) return 0;
    const code = this.severities[rankBySlot[SLOT.severity]].decode(cells, cellBySlot[SLOT.severity]);
    const sensor = cellBySlot[SLOT.sensor];
    const isFalling = sensor !== NONE && !this.chosenScale && isPriority(code) && this.falling?.decode(cells, sensor);
    return isFalling ? resolveSeverity(code, '4-1') : code;
  }

  /** What the record states about its time. The result is valid until the next call. */
  readTimeHints(cells: Cells, { cellBySlot, rankBySlot }: PickedCells): RecordTimeHints {
    const { timeHints } = this;
    timeHints.zone = cellBySlot[SLOT.time] === NONE ? undefined : this.namedZones[rankBySlot[SLOT.time]];
    if (cellBySlot[SLOT.zone] !== NONE) timeHints.zone ??= this.zones.decode(cells, cellBySlot[SLOT.zone]);
    timeHints.format =
      cellBySlot[SLOT.timeFormat] === NONE ? undefined : this.formats.decode(cells, cellBySlot[SLOT.timeFormat]);
    return timeHints;
  }
}
