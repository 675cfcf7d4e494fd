// A plan's rules, made quick enough to run once a record: each distinct value is tested only once.
import { keyOf } from '../../model/names';
import type { SeverityScale } from '../../model/source';
import type { Cells } from '../../table/cells';
import { NONE } from '../../table/columns';
import { Dictionary } from '../../table/dictionary';
import type { Stated } from '../time/clock';
import { compileTimeFormat } from '../time/spellings';
import { zoneInName, zoneNamed } from '../time/zones';
import { SLOT, type Picked } from './picker';
import type { Plan } from './plan';
import { isPriority, settleSeverity, severityCode } from './severity';

/** In any case of letters, which a SIEM or a spreadsheet may have changed. */
function tester(pattern?: RegExp): Dictionary<boolean> | undefined {
  const anyCase = pattern && new RegExp(pattern, 'i');
  return anyCase && new Dictionary((text) => anyCase.test(text));
}

function areEqual({ bytes, starts, ends }: Cells, one: number, other: number): boolean {
  if (one === NONE || other === NONE || ends[one] - starts[one] !== ends[other] - starts[other]) return false;
  for (let i = ends[one] - starts[one] - 1; i >= 0; i--)
    if (bytes[starts[one] + i] !== bytes[starts[other] + i]) return false;
  return true;
}

export class RecordRules {
  readonly mixed: boolean;
  readonly hostIsSensor: boolean;
  private readonly alert?: Dictionary<boolean>;
  private readonly skip?: Dictionary<boolean>;
  private readonly answer?: Dictionary<boolean>;
  private readonly outbound?: Dictionary<boolean>;
  private readonly falling?: Dictionary<boolean>;
  private readonly update?: Dictionary<boolean>;
  private readonly findings = new Dictionary(() => ({ isKept: false, isCreated: false }));
  /** For each key of the severity, its codes. Those of a known scale are final. */
  private readonly severities: Dictionary<number>[];
  private readonly zones = new Dictionary(zoneNamed);
  private readonly formats = new Dictionary(compileTimeFormat);
  /** For each key of the time, the zone that its field's name states. */
  private readonly namedZones: Stated['zone'][];
  private readonly stated: Stated = {};

  constructor(
    private readonly plan: Plan,
    private readonly chosenScale?: SeverityScale,
  ) {
    this.mixed = plan.mixed ?? false;
    this.hostIsSensor = plan.hostIsSensor ?? false;
    this.alert = tester(plan.alertIf);
    this.skip = tester(plan.skipIf);
    this.answer = tester(plan.answerIf);
    this.outbound = tester(plan.outboundIf);
    this.falling = tester(plan.fallingIf);
    this.update = tester(plan.updateIf);
    this.severities = (plan.keys.severity ?? []).map((key) => {
      const scale = chosenScale ?? plan.scales?.[key] ?? plan.scale;
      return new Dictionary((text) =>
        scale ? settleSeverity(severityCode(text), scale, plan.unknownSeverities) : severityCode(text),
      );
    });
    const fieldOf = new Map(plan.fields.toReversed().map((field) => [keyOf(field), field]));
    this.namedZones = (plan.keys.time ?? []).map((key) => zoneInName(fieldOf.get(key) ?? ''));
  }

  /** Nothing if the record does not say. */
  isAlert(cells: Cells, { cellOf }: Picked): boolean | undefined {
    if (cellOf[SLOT.subkind] !== NONE && this.skip?.valueOf(cells, cellOf[SLOT.subkind])) return false;
    return cellOf[SLOT.kind] === NONE ? undefined : this.alert?.valueOf(cells, cellOf[SLOT.kind]);
  }

  /** A finding counts once, however often it is updated and in whichever order its records come. */
  isRepeat(cells: Cells, { cellOf }: Picked): boolean {
    if (cellOf[SLOT.finding] === NONE) return false;
    const finding = this.findings.valueOf(cells, cellOf[SLOT.finding]);
    const activity = cellOf[SLOT.activity];
    const isUpdate = !this.update || (activity !== NONE && this.update.valueOf(cells, activity));
    const isRepeat = finding.isKept && (isUpdate || !finding.isCreated);
    finding.isKept = true;
    finding.isCreated ||= !isUpdate;
    return isRepeat;
  }

  /** Whether the record says that its source is not the one who acted, as for a packet that answered a request. */
  isReversed(cells: Cells, { cellOf }: Picked, sourcePort: number, port: number): boolean {
    const direction = cellOf[SLOT.direction];
    const isFromServer = sourcePort > 0 && sourcePort < port;
    if (this.outbound) return direction === NONE ? isFromServer : this.outbound.valueOf(cells, direction);
    if (!this.answer || areEqual(cells, cellOf[SLOT.victim], cellOf[SLOT.target])) return false;
    if (cellOf[SLOT.client] !== NONE) return areEqual(cells, cellOf[SLOT.client], cellOf[SLOT.target]);
    if (direction !== NONE)
      return this.answer.valueOf(cells, direction) && (isFromServer || !this.plan.answerNeedsPorts);
    // A rule may also call the sender the target because it is the one that calls home.
    return isFromServer && areEqual(cells, cellOf[SLOT.victim], cellOf[SLOT.source]);
  }

  readSeverity(cells: Cells, { cellOf, rankOf }: Picked): number {
    if (cellOf[SLOT.severity] === NONE) return 0;
    const code = this.severities[rankOf[SLOT.severity]].valueOf(cells, cellOf[SLOT.severity]);
    const sensor = cellOf[SLOT.sensor];
    const isFalling = sensor !== NONE && !this.chosenScale && isPriority(code) && this.falling?.valueOf(cells, sensor);
    return isFalling ? settleSeverity(code, '4-1') : code;
  }

  /** What the record states about its time. The result is valid until the next call. */
  readStated(cells: Cells, { cellOf, rankOf }: Picked): Stated {
    const { stated } = this;
    stated.zone = cellOf[SLOT.time] === NONE ? undefined : this.namedZones[rankOf[SLOT.time]];
    if (cellOf[SLOT.zone] !== NONE) stated.zone ??= this.zones.valueOf(cells, cellOf[SLOT.zone]);
    stated.format = cellOf[SLOT.timeFormat] === NONE ? undefined : this.formats.valueOf(cells, cellOf[SLOT.timeFormat]);
    return stated;
  }
}
