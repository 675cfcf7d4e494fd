// Which of an index's fields the vendor table reads, and the queries that follow from their types.
import type { FieldSlot } from '../../import/alerts/format';
import { planRecords, type AlertPlan } from '../../import/alerts/plan';
import { ENTITY_TYPES } from '../../model/entity';
import { InputError } from '../../model/errors';
import type { ClusterQuery } from '../../model/feed';
import { toFieldKey } from '../../model/field-names';
import type { Period } from '../../model/time';
import { quoteText } from '../../model/format';
import { groupBy } from '../../table/groups';
import { distinct } from '../../table/sets';
import type { FieldCapabilities } from './client';
import { PRESET_FORMATS } from './presets';

export interface IndexField {
  name: string;
  isDate: boolean;
  isSearchable: boolean;
  /** What the cluster can group by in its place: itself, or a text's keyword twin. */
  groupBy?: string;
}

/** The slots that tell one line of bursts from another, or say how to read those. */
export const KEY_SLOTS: FieldSlot[] = [
  ...(['signature', 'source', 'sourceName', 'target', 'targetName', 'host', 'hostName', 'severity', 'count'] as const),
  ...(['kind', 'subkind', 'sensor', 'direction', 'client', 'victim'] as const),
  ...ENTITY_TYPES,
];
export const PORT_SLOTS: FieldSlot[] = ['port', 'sourcePort'];
/** These describe a signature. */
export const HINT_SLOTS: FieldSlot[] = ['technique', 'tactic', 'class', 'cve'];

/** The kinds of record that a vendor's `alertIf` or `skipIf` lets through, since a cluster cannot run a pattern of ours. */
const ALERT_KINDS = ['alert', 'signal'];
const OBJECT_TYPES = ['object', 'nested'];
/** These hold fields that the mapping does not list. */
const OPAQUE_TYPES = ['flattened', 'flat_object'];

export const buildExistsQuery = (field: string): object => ({ exists: { field } });
export const requireAll = (filter: object[]): object => ({ bool: { filter } });
export const requireNone = (queries: object[]): object => ({ bool: { must_not: queries } });
export const requireAny = (should: object[]): object => (should.length ? { bool: { should } } : { match_none: {} });
/** The value is never parsed as a query, so nothing that an attacker wrote is. */
export const buildMatchQuery = (field: string, value: string): object => ({
  match: { [field]: { query: value, operator: 'and', lenient: true, zero_terms_query: 'all' } },
});

export class IndexMapping {
  readonly plan: AlertPlan;
  /** The date fields by which documents are placed in time, best first. Each document goes by the first that it has. */
  readonly dateFields: string[];
  /** Fields of an opaque type that may hold some that we read. */
  readonly opaqueFields: string[];
  private readonly fieldsByKey: Map<string, IndexField[]>;

  constructor(
    readonly query: ClusterQuery,
    capabilities: FieldCapabilities,
  ) {
    const { format, timeField } = PRESET_FORMATS[query.preset];
    this.plan = planRecords([format], []);
    const keys = Object.values(this.plan.keys).flat();
    const hasType = (name: string, types: string[]): boolean =>
      Object.keys(capabilities[name] ?? {}).every((type) => types.includes(type));
    const canGroupBy = (name: string): boolean => {
      // Buckets of two types cannot be merged, and those of a text would be its words.
      const [only, ...others] = Object.entries(capabilities[name] ?? {});
      return Boolean(only) && !others.length && only[0] !== 'text' && only[1].aggregatable;
    };

    const names = Object.keys(capabilities).filter((name) => !name.endsWith('.keyword') && !name.startsWith('_'));
    names.sort((a, b) => Number(b === timeField) - Number(a === timeField) || (a < b ? -1 : 1));
    this.opaqueFields = names.filter(
      (name) => hasType(name, OPAQUE_TYPES) && keys.some((key) => key.startsWith(toFieldKey(name))),
    );
    const fields = names
      .filter((name) => !hasType(name, [...OBJECT_TYPES, ...OPAQUE_TYPES]))
      .map((name) => ({
        name,
        isDate: hasType(name, ['date', 'date_nanos']),
        isSearchable: Object.values(capabilities[name] ?? {}).every(({ searchable }) => searchable !== false),
        groupBy: [name, `${name}.keyword`].find(canGroupBy),
      }));
    this.fieldsByKey = groupBy(fields, ({ name }) => toFieldKey(name));
    const times = this.listFields('time');
    this.dateFields = times.filter(({ isDate }) => isDate).map(({ name }) => name);

    const index = quoteText(query.index);
    if (!this.listFields('signature').length)
      throw new InputError(`${index} has no field for the signature; choose another preset`);
    if (!times.length) throw new InputError(`${index} has no field for the time; choose another preset`);
    if (!this.dateFields.length)
      throw new InputError(
        `${quoteText(times[0].name)} is not mapped as a date in all of ${index}; narrow the pattern`,
      );
  }

  /** Best first. */
  listFields(...slots: FieldSlot[]): IndexField[] {
    const keys = slots.flatMap((slot) => this.plan.keys[slot] ?? []);
    return distinct(keys.flatMap((key) => this.fieldsByKey.get(key) ?? []));
  }

  selectWithAny(...slots: FieldSlot[]): object {
    return requireAny(this.listFields(...slots).map(({ name }) => buildExistsQuery(name)));
  }

  /** The documents that pass the analyst's filter and may be alerts. An index holds other events too. */
  selectAlerts(): object {
    const selectAlertKinds = (...slots: FieldSlot[]): object =>
      requireAny(
        this.listFields(...slots).flatMap(({ name }) => ALERT_KINDS.map((kind) => buildMatchQuery(name, kind))),
      );
    const statesNoOtherKind = requireAny([
      requireNone([this.selectWithAny('kind', 'subkind')]),
      selectAlertKinds('subkind'),
    ]);
    const { filter } = this.query;
    return requireAll([
      requireAny([selectAlertKinds('kind'), requireAll([this.selectWithAny('signature'), statesNoOtherKind])]),
      ...(filter.trim() ? [{ query_string: { query: filter } }] : []),
    ]);
  }

  /** The alerts whose first date field is this one, from `start` and before `end`. */
  selectByDateField(dateField: string, { start, end }: Period): object {
    return requireAll([
      this.selectAlerts(),
      { range: { [dateField]: { gte: start, lt: end, format: 'epoch_millis' } } },
      requireNone(this.dateFields.slice(0, this.dateFields.indexOf(dateField)).map(buildExistsQuery)),
    ]);
  }
}
