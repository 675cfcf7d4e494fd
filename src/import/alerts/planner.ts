import { toFieldKey } from '../../model/field-names';
import {
  ALERT_ROLES,
  type ColumnChoice,
  type FieldsByRole,
  type InferredRoles,
  type AlertRole,
} from '../../model/source';
import { NONE } from '../../table/columns';
import { getOrCreate, groupBy } from '../../table/groups';
import { distinct } from '../../table/sets';
import { findRoleOverrides, findFieldsByRole, applyRoleOverrides } from '../column-choice';
import { flattenRecord, isFields, type RecordFields } from '../fields';
import { CARRIER_FORMATS, VENDOR_FORMATS } from '../formats';
import { listSampleFields, type FileLayout } from '../layouts/layout';
import { profileColumns, type ColumnProfile } from '../column-profile';
import { createRecordShape } from '../shape';
import type { AlertFormat, RecordTransform, SlotKeys } from './format';
import { NO_TIME_COLUMN } from './infer';
import { ENDPOINT_ROLES, NO_PARTY_COLUMN, PARTY_ROLES } from './infer/endpoints';
import { NO_SIGNATURE_COLUMN } from './infer/signature';
import { addComputedFields, planRecords, type AlertPlan } from './plan';
import { prepareTransform } from './transform';

/** A choice that leaves one of these out turns it off. Any other needs an empty name for that. */
const OFF_WHEN_ABSENT: AlertRole[] = [
  'time',
  'date',
  'signature',
  ...ENDPOINT_ROLES,
  'port',
  'severity',
  'technique',
  'tactic',
  'class',
  'cve',
];
/** Past this many kinds of record in one file, the rest are read by the carrier's own names. */
const MAX_VARIANTS = 500;

/** The plans for one file: one for each tool whose records it holds, with the analyst's choice laid over them. */
export class AlertPlanner {
  /** The fields and first records as the readers see them, after any transform. */
  readonly fields: string[];
  readonly sample: Map<string, string>[];
  readonly columns: ColumnProfile[];
  /** The fields in each role, before the analyst's choice. */
  readonly proposal: FieldsByRole;
  private readonly plans = new Map<string, AlertPlan>();
  private readonly getVariant?: (record: RecordFields) => string;
  private overrides: SlotKeys = {};
  private choice?: ColumnChoice;

  private constructor(
    private readonly layout: FileLayout,
    readonly format: AlertFormat | undefined,
    readonly transform: RecordTransform | undefined,
    later: RecordFields[],
    private readonly earlier: Map<string, InferredRoles>,
  ) {
    const first = layout.records ?? layout.sample.map((record) => Object.fromEntries(record));
    const records = [...first, ...later]
      .map((record) => (transform ? transform(record) : record))
      .filter(isFields)
      .map((record) => addComputedFields(format ?? {}, record));
    this.sample = records.map(flattenRecord);
    this.fields = distinct([...(transform && records.length ? [] : layout.fields), ...listSampleFields(this.sample)]);
    this.columns = profileColumns(this.fields, this.sample);
    if (!format?.getVariant) this.plans.set('', planRecords(format ? [format] : [], this.columns, earlier.get('')));
    else if (layout.id === 'csv' && !transform) this.plans.set('', this.planVariant('', records, this.fields));
    else {
      this.getVariant = format.getVariant;
      for (const [variant, variantRecords] of groupBy(records, format.getVariant))
        this.plans.set(variant, this.planVariant(variant, variantRecords));
    }
    const plans = [...this.plans.values()];
    if (this.getVariant && plans.some(({ computeFields }) => computeFields)) {
      this.sample = records.map((record) => flattenRecord(addComputedFields(this.getPlan(record), record)));
      this.fields = listSampleFields(this.sample);
    }
    const proposals = plans.map(({ fields, keys }) => findFieldsByRole(fields, keys));
    const getRank = (role: AlertRole, field: string): number =>
      Math.min(...plans.map(({ keys }) => (keys[role]?.indexOf(toFieldKey(field)) ?? NONE) >>> 0));
    const listFieldsInRole = (role: AlertRole): string[] =>
      distinct(proposals.flatMap((proposal) => proposal[role] ?? [])).sort(
        (a, b) => getRank(role, a) - getRank(role, b),
      );
    this.proposal = Object.fromEntries(
      ALERT_ROLES.map((role) => [role, listFieldsInRole(role)] as const).filter(([, fields]) => fields.length),
    );
  }

  static async create(
    layout: FileLayout,
    format: AlertFormat | undefined,
    earlier: Record<string, InferredRoles> = {},
  ): Promise<AlertPlanner> {
    const later = !format || format.open ? await layout.sampleAcrossFile?.() : undefined;
    return new AlertPlanner(
      layout,
      format,
      await prepareTransform(layout, format),
      later ?? [],
      new Map(Object.entries(earlier)),
    );
  }

  /** The one plan of a file whose records are all of one tool. */
  get singlePlan(): AlertPlan | undefined {
    return this.plans.get('');
  }

  /** It grows when a record is of a kind that the first ones did not show. */
  get planCount(): number {
    return this.plans.size;
  }

  /** Whether what becomes of a record can depend on other records, as when one updates a finding. */
  get relatesRecords(): boolean {
    return this.format?.relatesRecords ?? [...this.plans.values()].some(({ keys }) => keys.finding?.length);
  }

  getPlan(record: RecordFields): AlertPlan {
    const variant = this.getVariant?.(record) ?? '';
    const known = this.plans.get(variant);
    if (known) return known;
    const isFull = this.plans.size >= MAX_VARIANTS;
    return getOrCreate(this.plans, isFull ? '\0' : variant, () => {
      const plan = this.planVariant(variant, isFull ? [] : [record]);
      // It is too late to ask, so only the usual names are trusted. A record that lacks them is rejected.
      return this.applyChoice(plan.doubt ? this.planVariant(variant, []) : plan);
    });
  }

  choose(choice: ColumnChoice): void {
    this.choice = choice;
    this.overrides = findRoleOverrides(choice, this.proposal, OFF_WHEN_ABSENT);
    for (const [variant, plan] of this.plans) this.plans.set(variant, this.applyChoice(plan));
  }

  /** The fields in each role, after the analyst's choice. */
  get chosen(): FieldsByRole {
    const proposed = Object.fromEntries(
      Object.entries(this.proposal).map(([role, fields]) => [role, fields.map(toFieldKey)]),
    );
    return findFieldsByRole(this.fields, applyRoleOverrides(proposed, this.overrides));
  }

  /** Why the analyst must be asked, if so. */
  findDoubt(): string | undefined {
    const { choice, chosen } = this;
    if (!choice)
      return this.layout.unnamed
        ? 'it has no header, so its columns are not known'
        : [...this.plans.values()].find(({ doubt }) => doubt)?.doubt;
    if (!chosen.time && !chosen.date) return NO_TIME_COLUMN;
    if (!chosen.signature) return NO_SIGNATURE_COLUMN;
    return this.format || PARTY_ROLES.some((role) => chosen[role]) ? undefined : NO_PARTY_COLUMN;
  }

  /** What the next part of a live source keeps to. */
  get judged(): Record<string, InferredRoles> {
    const own = [...this.plans].flatMap(([variant, { judged }]) => (judged ? [[variant, judged] as const] : []));
    return Object.fromEntries([...this.earlier, ...own]);
  }

  get assumed(): string[] {
    return this.choice ? [] : distinct([...this.plans.values()].flatMap(({ assumed }) => assumed));
  }

  private planVariant(variant: string, records: RecordFields[], header?: string[]): AlertPlan {
    let sample = records.map(flattenRecord);
    let fields = header ?? listSampleFields(sample);
    const shape = createRecordShape({ id: sample.at(0)?.get('syntax') ?? this.layout.id, fields, sample });
    const inner = [VENDOR_FORMATS, CARRIER_FORMATS].map((formats) => formats.find((format) => format.matches(shape)));
    const [vendor] = inner;
    if (vendor?.computeFields && !header) {
      sample = records.map((record) => flattenRecord(addComputedFields(vendor, record)));
      fields = listSampleFields(sample);
    }
    return planRecords(
      distinct([...inner, this.format]).filter((format) => format !== undefined),
      profileColumns(fields, sample),
      this.earlier.get(variant),
    );
  }

  private applyChoice(plan: AlertPlan): AlertPlan {
    // Whoever names another signature wants the records that have it, whatever their kind.
    const filters = this.overrides.signature && { alertIf: undefined, skipIf: undefined };
    return { ...plan, ...filters, keys: applyRoleOverrides(plan.keys, this.overrides) };
  }
}
