import { keyOf } from '../../model/names';
import { ROLES, type ColumnChoice, type FieldsByRole, type Judged, type Role } from '../../model/source';
import { NONE } from '../../table/columns';
import { entryOf, groupBy } from '../../table/groups';
import { distinct } from '../../table/sets';
import { departures, fieldsWithKeys, withDepartures } from '../choice';
import { flatten, isFields, type Fields } from '../fields';
import { CARRIERS, VENDORS } from '../formats';
import { fieldsIn, type Layout } from '../layouts/layout';
import { profileColumns, type Column } from '../profile';
import { shapeOf } from '../shape';
import type { AlertFormat, Reshape, SlotKeys } from './format';
import { NO_TIME } from './judge';
import { END_ROLES, NO_PARTY, PARTY_ROLES } from './judge/ends';
import { NO_SIGNATURE } from './judge/signature';
import { planRecords, type Plan } from './plan';
import { prepareReshape } from './respell';

/** A choice that leaves one of these out turns it off. Any other needs an empty name for that. */
const OFF_WHEN_ABSENT: Role[] = [
  'time',
  'date',
  'signature',
  ...END_ROLES,
  'port',
  'severity',
  'technique',
  'tactic',
  'class',
  'cve',
];
/** Past this many kinds of record in one file, the rest are read by the carrier's own names. */
const MOST_VARIANTS = 500;

/** The plans for one file: one for each tool whose records it holds, with the analyst's choice laid over them. */
export class Planner {
  /** The fields and first records as the readers see them, after any reshaping. */
  readonly fields: string[];
  readonly sample: Map<string, string>[];
  readonly columns: Column[];
  /** The fields in each role, before the analyst's choice. */
  readonly proposal: FieldsByRole;
  private readonly plans = new Map<string, Plan>();
  private readonly variantOf?: (record: Fields) => string;
  private changed: SlotKeys = {};
  private choice?: ColumnChoice;

  private constructor(
    private readonly layout: Layout,
    readonly format: AlertFormat | undefined,
    readonly reshape: Reshape | undefined,
    later: Fields[],
    private readonly earlier: Map<string, Judged>,
  ) {
    const first = layout.records ?? layout.sample.map((record) => Object.fromEntries(record));
    const records = [...first, ...later].map((record) => (reshape ? reshape(record) : record)).filter(isFields);
    this.sample = records.map(flatten);
    this.fields = distinct([...(reshape && records.length ? [] : layout.fields), ...fieldsIn(this.sample)]);
    this.columns = profileColumns(this.fields, this.sample);
    if (!format?.variantOf) this.plans.set('', planRecords(format ? [format] : [], this.columns, earlier.get('')));
    else if (layout.id === 'csv' && !reshape) this.plans.set('', this.planVariant('', records, this.fields));
    else {
      this.variantOf = format.variantOf;
      for (const [variant, alike] of groupBy(records, format.variantOf))
        this.plans.set(variant, this.planVariant(variant, alike));
    }
    const plans = [...this.plans.values()];
    const proposals = plans.map(({ fields, keys }) => fieldsWithKeys(fields, keys));
    const rank = (role: Role, field: string): number =>
      Math.min(...plans.map(({ keys }) => (keys[role]?.indexOf(keyOf(field)) ?? NONE) >>> 0));
    const inRole = (role: Role): string[] =>
      distinct(proposals.flatMap((proposal) => proposal[role] ?? [])).sort((a, b) => rank(role, a) - rank(role, b));
    this.proposal = Object.fromEntries(
      ROLES.map((role) => [role, inRole(role)] as const).filter(([, fields]) => fields.length),
    );
  }

  static async create(
    layout: Layout,
    format: AlertFormat | undefined,
    earlier: Record<string, Judged> = {},
  ): Promise<Planner> {
    const later = !format || format.open ? await layout.spread?.() : undefined;
    return new Planner(
      layout,
      format,
      await prepareReshape(layout, format),
      later ?? [],
      new Map(Object.entries(earlier)),
    );
  }

  /** The one plan of a file whose records are all of one tool. */
  get only(): Plan | undefined {
    return this.plans.get('');
  }

  planFor(record: Fields): Plan {
    const variant = this.variantOf?.(record) ?? '';
    const known = this.plans.get(variant);
    if (known) return known;
    const isFull = this.plans.size >= MOST_VARIANTS;
    return entryOf(this.plans, isFull ? '\0' : variant, () => {
      const plan = this.planVariant(variant, isFull ? [] : [record]);
      // It is too late to ask, so only the usual names are trusted. A record that lacks them is rejected.
      return this.amend(plan.doubt ? this.planVariant(variant, []) : plan);
    });
  }

  choose(choice: ColumnChoice): void {
    this.choice = choice;
    this.changed = departures(choice, this.proposal, OFF_WHEN_ABSENT);
    for (const [variant, plan] of this.plans) this.plans.set(variant, this.amend(plan));
  }

  /** The fields in each role, after the analyst's choice. */
  get chosen(): FieldsByRole {
    const proposed = Object.fromEntries(
      Object.entries(this.proposal).map(([role, fields]) => [role, fields.map(keyOf)]),
    );
    return fieldsWithKeys(this.fields, withDepartures(proposed, this.changed));
  }

  /** Why the analyst must be asked, if so. */
  findDoubt(): string | undefined {
    const { choice, chosen } = this;
    if (!choice)
      return this.layout.unnamed
        ? 'it has no header, so its columns are not known'
        : [...this.plans.values()].find(({ doubt }) => doubt)?.doubt;
    if (!chosen.time && !chosen.date) return NO_TIME;
    if (!chosen.signature) return NO_SIGNATURE;
    return this.format || PARTY_ROLES.some((role) => chosen[role]) ? undefined : NO_PARTY;
  }

  /** What the next part of a live source keeps to. */
  get judged(): Record<string, Judged> {
    const own = [...this.plans].flatMap(([variant, { judged }]) => (judged ? [[variant, judged] as const] : []));
    return Object.fromEntries([...this.earlier, ...own]);
  }

  get assumed(): string[] {
    return this.choice ? [] : distinct([...this.plans.values()].flatMap(({ assumed }) => assumed));
  }

  private planVariant(variant: string, records: Fields[], header?: string[]): Plan {
    const sample = records.map(flatten);
    const fields = header ?? fieldsIn(sample);
    const shape = shapeOf({ id: sample.at(0)?.get('syntax') ?? this.layout.id, fields, sample });
    const inner = [VENDORS, CARRIERS].map((formats) => formats.find((format) => format.matches(shape)));
    return planRecords(
      distinct([...inner, this.format]).filter((format) => format !== undefined),
      profileColumns(fields, sample),
      this.earlier.get(variant),
    );
  }

  private amend(plan: Plan): Plan {
    // Whoever names another signature wants the records that have it, whatever their kind.
    const filters = this.changed.signature && { alertIf: undefined, skipIf: undefined };
    return { ...plan, ...filters, keys: withDepartures(plan.keys, this.changed) };
  }
}
