// Reads documents with the file readers' own picker and rules, so that an alert means the same in a cluster and in a file.
import type { FieldSlot } from '../../import/alerts/format';
import { SLOT } from '../../import/alerts/slots';
import { RecordPicker } from '../../import/alerts/picker';
import { RecordRules } from '../../import/alerts/rules';
import type { RecordFields } from '../../import/fields';
import { parseCount } from '../../import/column-profile';
import { parseTimeText } from '../../import/time/parse';
import { SEVERITIES } from '../../model/alerts';
import type { EntityType } from '../../model/entity';
import { toFieldKey } from '../../model/field-names';
import { NONE } from '../../table/columns';
import type { SearchHit } from './client';
import { HINT_SLOTS, KEY_SLOTS, PORT_SLOTS, type IndexMapping } from './mapping';
import { PRESET_FORMATS } from './presets';

const NO_SIGNATURE = 'Alert without a signature';
const PARTY_ENTITIES: EntityType[] = ['account', 'mailbox'];

export interface ObservedPort {
  /** One of them, if they vary. */
  value: number;
  varies: boolean;
}

type Entities = Partial<Record<EntityType, string[]>>;

/** What a document, or a bucket of like documents, says. */
export interface AlertFacts {
  /** Who did what to whom. The people are here, since an alert without a device is about one of them. */
  core: { signature: string; source?: string; target?: string } & Partial<Record<FieldSlot, string | string[]>>;
  /** Its files, hashes, domains and URLs. */
  details: Entities;
  port: ObservedPort;
  sourcePort: ObservedPort;
  /** How many alerts each document stands for. */
  weight: number;
  hints: { text: string; isAttack: boolean }[];
}

export class DocumentReader {
  private readonly picker: RecordPicker;
  private readonly rules: RecordRules;

  constructor(private readonly mapping: IndexMapping) {
    this.picker = new RecordPicker(mapping.plan.keys, mapping.plan.mixed);
    this.rules = new RecordRules(mapping.plan);
  }

  /** A search for all that `readHit` needs of these documents, in order of time. */
  buildSearch(query: object): object {
    const { mapping } = this;
    const fields = mapping.listFields('time', 'otherwise', ...KEY_SLOTS, ...PORT_SLOTS, ...HINT_SLOTS);
    return {
      query,
      _source: [...fields.map(({ name }) => name), ...mapping.opaqueFields],
      docvalue_fields: mapping.dateFields.map((field) => ({ field, format: 'epoch_millis' })),
      sort: [
        ...mapping.dateFields.map((dateField) => ({ [dateField]: { unmapped_type: 'date', numeric_type: 'date' } })),
        '_doc',
      ],
    };
  }

  /** `clockTime` is that of the date field by which it is searched. `time` differs if a better field is no date. */
  readHit({ _source = {}, fields = {} }: SearchHit): { facts?: AlertFacts; time: number; clockTime: number } {
    const { mapping, picker } = this;
    const facts = this.read(_source);
    const dateField = mapping.dateFields.find((name) => fields[name]) ?? '';
    const clockTime = Math.floor(Number(fields[dateField]?.[0]));
    const pickedKey = mapping.plan.keys.time?.at(picker.rankBySlot[SLOT.time]);
    const { timeField } = PRESET_FORMATS[mapping.query.preset];
    let preferredTime: unknown;
    if (pickedKey !== toFieldKey(dateField)) preferredTime = this.readPicked('time');
    else if (dateField !== timeField && pickedKey === toFieldKey(timeField)) preferredTime = _source[timeField];
    const time = typeof preferredTime === 'string' ? parseTimeText(preferredTime)?.time : undefined;
    return { facts, time: time ?? clockTime, clockTime };
  }

  /** Nothing if it is no alert. `varying` names the ports for which a bucket's record holds only one example. */
  read(record: RecordFields, varying: FieldSlot[] = []): AlertFacts | undefined {
    const { picker, rules } = this;
    picker.pick(record);
    const { cells } = picker;
    const text = (slot: FieldSlot): string | undefined => this.readPicked(slot);
    const isAlert = rules.isAlert(cells, picker);
    const signature = text('signature') ?? (isAlert ? (text('otherwise') ?? NO_SIGNATURE) : undefined);
    if (isAlert === false || signature === undefined) return undefined;

    const readEnd = (address: FieldSlot, name: FieldSlot, port: FieldSlot) => ({
      address: text(address),
      name: text(name),
      isGiven: (text(address) ?? text(name)) !== undefined,
      port: { value: parseInt(text(port) ?? '') || 0, varies: varying.includes(port) },
    });
    const sender = readEnd('source', 'sourceName', 'sourcePort');
    const receiver = readEnd('target', 'targetName', 'port');
    const isReversed =
      sender.isGiven && receiver.isGiven && rules.isReversed(cells, picker, sender.port.value, receiver.port.value);
    const source = isReversed ? receiver : sender;
    const target = isReversed ? sender : receiver;
    const needsHost = !rules.hostIsSensor || !(source.isGiven || target.isGiven);
    const severity = rules.readSeverity(cells, picker);

    const people: Entities = {};
    const details: Entities = {};
    for (const { type, cell } of picker.mentions)
      ((PARTY_ENTITIES.includes(type) ? people : details)[type] ??= []).push(cells.text(cell));
    return {
      core: {
        signature,
        source: source.address,
        sourceName: source.name,
        target: target.address,
        targetName: target.name,
        ...(needsHost && { host: text('host'), hostName: text('hostName') }),
        // A number on an unknown scale is left for the file reader to place among the others.
        severity: severity ? (SEVERITIES.at(severity) ?? text('severity')) : undefined,
        ...people,
      },
      details,
      port: target.port,
      sourcePort: source.port,
      weight: parseCount(text('count') ?? '') || 1,
      hints: picker.hints.map(({ cell, isAttack }) => ({ text: cells.text(cell), isAttack })),
    };
  }

  private readPicked(slot: FieldSlot): string | undefined {
    const { cells, cellBySlot } = this.picker;
    return cellBySlot[SLOT[slot]] === NONE ? undefined : cells.text(cellBySlot[SLOT[slot]]);
  }
}
