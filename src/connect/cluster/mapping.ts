// Which of an index's fields the vendor table reads, and the queries that follow from their types.
import type { Slot } from '../../import/alerts/format';
import { planRecords, type Plan } from '../../import/alerts/plan';
import { ENTITY_TYPES } from '../../model/entity';
import { InputError } from '../../model/errors';
import type { ClusterQuery } from '../../model/feed';
import { keyOf } from '../../model/names';
import type { Period } from '../../model/time';
import { quoted } from '../../model/words';
import { groupBy } from '../../table/groups';
import { distinct } from '../../table/sets';
import type { FieldCapabilities } from './client';
import { PRESETS } from './presets';

export interface Field {
  name: string;
  isDate: boolean;
  isSearchable: boolean;
  /** What the cluster can group by in its place: itself, or a text's keyword twin. */
  groupBy?: string;
}

/** The slots that tell one line of bursts from another, or say how to read those. */
export const KEY_SLOTS: Slot[] = [
  ...(['signature', 'source', 'sourceName', 'target', 'targetName', 'host', 'hostName', 'severity', 'count'] as const),
  ...(['kind', 'subkind', 'sensor', 'direction', 'client', 'victim'] as const),
  ...ENTITY_TYPES,
];
export const PORT_SLOTS: Slot[] = ['port', 'sourcePort'];
/** These describe a signature. */
export const HINT_SLOTS: Slot[] = ['technique', 'tactic', 'class', 'cve'];

/** The kinds of record that a vendor's `alertIf` or `skipIf` lets through, since a cluster cannot run a pattern of ours. */
const ALERT_KINDS = ['alert', 'signal'];
const OBJECT_TYPES = ['object', 'nested'];
/** These hold fields that the mapping does not list. */
const OPAQUE_TYPES = ['flattened', 'flat_object'];

export const exists = (field: string): object => ({ exists: { field } });
export const allOf = (filter: object[]): object => ({ bool: { filter } });
export const noneOf = (queries: object[]): object => ({ bool: { must_not: queries } });
export const anyOf = (should: object[]): object => (should.length ? { bool: { should } } : { match_none: {} });
/** The value is never parsed as a query, so nothing that an attacker wrote is. */
export const holds = (field: string, value: string): object => ({
  match: { [field]: { query: value, operator: 'and', lenient: true, zero_terms_query: 'all' } },
});

export class IndexMapping {
  readonly plan: Plan;
  /** The date fields by which documents are placed in time, best first. Each document goes by the first that it has. */
  readonly clocks: string[];
  /** Fields of an opaque type that may hold some that we read. */
  readonly holders: string[];
  private readonly fieldsByKey: Map<string, Field[]>;

  constructor(
    readonly query: ClusterQuery,
    capabilities: FieldCapabilities,
  ) {
    const { format, timeField } = PRESETS[query.preset];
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
    this.holders = names.filter(
      (name) => hasType(name, OPAQUE_TYPES) && keys.some((key) => key.startsWith(keyOf(name))),
    );
    const fields = names
      .filter((name) => !hasType(name, [...OBJECT_TYPES, ...OPAQUE_TYPES]))
      .map((name) => ({
        name,
        isDate: hasType(name, ['date', 'date_nanos']),
        isSearchable: Object.values(capabilities[name] ?? {}).every(({ searchable }) => searchable !== false),
        groupBy: [name, `${name}.keyword`].find(canGroupBy),
      }));
    this.fieldsByKey = groupBy(fields, ({ name }) => keyOf(name));
    const times = this.fieldsIn('time');
    this.clocks = times.filter(({ isDate }) => isDate).map(({ name }) => name);

    const index = quoted(query.index);
    if (!this.fieldsIn('signature').length)
      throw new InputError(`${index} has no field for the signature; choose another preset`);
    if (!times.length) throw new InputError(`${index} has no field for the time; choose another preset`);
    if (!this.clocks.length)
      throw new InputError(`${quoted(times[0].name)} is not mapped as a date in all of ${index}; narrow the pattern`);
  }

  /** Best first. */
  fieldsIn(...slots: Slot[]): Field[] {
    const keys = slots.flatMap((slot) => this.plan.keys[slot] ?? []);
    return distinct(keys.flatMap((key) => this.fieldsByKey.get(key) ?? []));
  }

  hasAny(...slots: Slot[]): object {
    return anyOf(this.fieldsIn(...slots).map(({ name }) => exists(name)));
  }

  /** The documents that pass the analyst's filter and may be alerts. An index holds other events too. */
  selectAlerts(): object {
    const isKind = (...slots: Slot[]): object =>
      anyOf(this.fieldsIn(...slots).flatMap(({ name }) => ALERT_KINDS.map((kind) => holds(name, kind))));
    const statesNoOtherKind = anyOf([noneOf([this.hasAny('kind', 'subkind')]), isKind('subkind')]);
    const { filter } = this.query;
    return allOf([
      anyOf([isKind('kind'), allOf([this.hasAny('signature'), statesNoOtherKind])]),
      ...(filter.trim() ? [{ query_string: { query: filter } }] : []),
    ]);
  }

  /** Those of them that go by this clock, from `start` and before `end`. */
  selectByClock(clock: string, { start, end }: Period): object {
    return allOf([
      this.selectAlerts(),
      { range: { [clock]: { gte: start, lt: end, format: 'epoch_millis' } } },
      noneOf(this.clocks.slice(0, this.clocks.indexOf(clock)).map(exists)),
    ]);
  }
}
