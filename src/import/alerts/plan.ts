// Decides how a file's records are read: by the rows of the tools that wrote and carried them, else by judgement.
import { keyOf } from '../../model/names';
import { ROLES, type ColumnChoice, type FieldsByRole, type Role } from '../../model/source';
import { entryOf, groupBy } from '../../table/groups';
import { distinct } from '../../table/sets';
import { departures, describeJudgement, fieldsWithKeys, withDepartures } from '../choice';
import { flatten, isFields, type Fields } from '../fields';
import { CARRIERS, VENDORS } from '../formats';
import { fieldsIn, type Layout } from '../layouts/layout';
import { profileColumns, type Column } from '../profile';
import { shapeOf } from '../shape';
import { joinKeys, type AlertFormat, type Dialect, type Reshape, type Slot, type SlotKeys } from './format';
import { judgeColumns, NO_TIME } from './judge';
import { END_ROLES, NO_PARTY, PARTY_ROLES } from './judge/ends';
import { isKnownThreat, NO_SIGNATURE, THREAT_FIELD } from './judge/signature';
import { DIRECTION_KEYS, PLAIN_KEYS, ZONE_KEYS } from './names';

/** How one tool's records are read. */
export interface Plan extends Dialect {
  keys: SlotKeys;
  /** The fields that its first records have. */
  fields: string[];
  assumed: string[];
  doubt?: string;
}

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
/** The header of a syslog line stands in only where the record says nothing. */
const SYSLOG_KEYS: SlotKeys = { time: [keyOf('syslogTime')], hostName: [keyOf('syslogHost')] };
const OUTBOUND = /^(?:out|egress)/i;

/** One dialect of several, the innermost first: a vendor's record, in CEF, in Splunk. */
function mergeFormats(formats: AlertFormat[]): Dialect & { keys: SlotKeys } {
  const keys = joinKeys(...formats.map((format) => format.keys ?? {}));
  const timekeeper = formats.find(({ ownTime }) => ownTime);
  if (timekeeper) keys.time = timekeeper.keys?.time;
  const scales = Object.fromEntries(
    formats
      .toReversed()
      .flatMap(({ keys: own, scale, scales: special }) => [
        ...(scale ? (own?.severity ?? []).map((key) => [key, scale] as const) : []),
        ...Object.entries(special ?? {}).map(([name, its]) => [keyOf(name), its] as const),
      ]),
  );
  return { ...formats.reduceRight<Dialect>((outer, inner) => ({ ...outer, ...inner }), {}), keys, scales };
}

/** CEF's and LEEF's header often names only the kind of log, and the threat is in a field of the vendor's own. */
function findOwnSignature(columns: Column[], headerKeys: string[]): Column | undefined {
  const header = headerKeys.map((key) => columns.find((column) => column.key === key)).find(Boolean);
  const texts = columns.filter(
    (column) =>
      !headerKeys.includes(column.key) &&
      column.mostly((value) => /^(?!(?:true|false|yes|no)$).*\p{L}{3}/iu.test(value)),
  );
  const isVague = header?.isConstant && !header.mostly(isKnownThreat);
  return (
    texts.find(({ words }) => THREAT_FIELD.test(words)) ??
    texts.find(
      (column) =>
        isVague &&
        /^(?:msg|message|reason|cat|.*(?:rule|alert|event) ?name)$/.test(column.words) &&
        !column.isConstant &&
        column.mostly(isKnownThreat),
    )
  );
}

/** Fills the roles that the formats leave open. */
function judgeOpenRoles(
  formats: AlertFormat[],
  given: SlotKeys,
  all: Column[],
): Pick<Plan, 'keys' | 'assumed' | 'doubt' | 'outboundIf'> {
  const hasSyslog = (slot: Slot): boolean => all.some(({ key }) => SYSLOG_KEYS[slot]?.includes(key));
  const columns = all.filter(
    ({ key }) => !key.startsWith('syslog') && !formats.some(({ hidden }) => hidden?.test(key)),
  );
  const own = formats.at(0)?.vagueSignature ? findOwnSignature(columns, given.signature ?? []) : undefined;
  const judgement = judgeColumns(columns, {
    keys: joinKeys(own ? { signature: [own.key] } : {}, given),
    hasTime: hasSyslog('time'),
    hasParty: hasSyslog('hostName') || given.target !== undefined,
  });
  if (own) judgement.loose.unshift(['signature', own.field]);
  const isRemote = judgement.loose.some(([role, field]) => role === 'source' && /remote/i.test(field));
  return {
    keys: { zone: ZONE_KEYS, direction: isRemote ? DIRECTION_KEYS : [], ...judgement.keys },
    outboundIf: isRemote ? OUTBOUND : undefined,
    assumed: describeJudgement(judgement),
    doubt: judgement.doubt,
  };
}

function planRecords(formats: AlertFormat[], columns: Column[]): Plan {
  const dialect = mergeFormats(formats);
  const keys = { ...PLAIN_KEYS, ...dialect.keys };
  // An export may leave out the very column that its tool's row counts on.
  const lacksSignature =
    columns.length > 0 &&
    !dialect.mixed &&
    !dialect.alertIf &&
    !columns.some(({ key }) => keys.signature.includes(key));
  const isOpen = formats.every(({ open }) => open) || lacksSignature;
  const plan = isOpen ? judgeOpenRoles(formats, dialect.keys, columns) : { keys, assumed: [] };
  const outer = dialect.hostIsSensor ? { time: SYSLOG_KEYS.time } : SYSLOG_KEYS;
  return { ...dialect, ...plan, keys: joinKeys(plan.keys, outer), fields: columns.map(({ field }) => field) };
}

/** The plans for one file. */
export class Planner {
  /** The fields and first records as the readers see them, after any reshaping. */
  readonly fields: string[];
  readonly sample: Map<string, string>[];
  readonly columns: Column[];
  /** The fields in each role, before the analyst's choice. */
  readonly proposal: FieldsByRole;
  private readonly plans = new Map<string, Plan>();
  private changed: SlotKeys = {};
  private choice?: ColumnChoice;

  private constructor(
    private readonly layout: Layout,
    readonly format: AlertFormat | undefined,
    readonly reshape: Reshape | undefined,
    later: Fields[],
  ) {
    const first = layout.records ?? layout.sample.map((record) => Object.fromEntries(record));
    const records = [...first, ...later].map((record) => (reshape ? reshape(record) : record)).filter(isFields);
    this.sample = records.map(flatten);
    this.fields = distinct([...(reshape && records.length ? [] : layout.fields), ...fieldsIn(this.sample)]);
    this.columns = profileColumns(this.fields, this.sample);
    if (!format?.variantOf) this.plans.set('', planRecords(format ? [format] : [], this.columns));
    else if (layout.id === 'csv' && !reshape) this.plans.set('', this.planVariant(records, this.fields));
    else {
      for (const [variant, alike] of groupBy(records, format.variantOf))
        this.plans.set(variant, this.planVariant(alike));
    }
    const proposals = [...this.plans.values()].map(({ fields, keys }) => fieldsWithKeys(fields, keys));
    const inRole = (role: Role): string[] => distinct(proposals.flatMap((proposal) => proposal[role] ?? []));
    this.proposal = Object.fromEntries(
      ROLES.map((role) => [role, inRole(role)] as const).filter(([, fields]) => fields.length),
    );
  }

  static async create(layout: Layout, format: AlertFormat | undefined): Promise<Planner> {
    const later = !format ? await layout.spread?.() : undefined;
    return new Planner(layout, format, await format?.reshaper?.(layout), later ?? []);
  }

  /** The one plan of a file whose records are all of one tool. */
  get only(): Plan | undefined {
    return this.plans.get('');
  }

  planFor(record: Fields): Plan {
    const variant = this.only ? '' : (this.format?.variantOf?.(record) ?? '');
    const known = this.plans.get(variant);
    if (known) return known;
    const isFull = this.plans.size >= MOST_VARIANTS;
    return entryOf(this.plans, isFull ? '\0' : variant, () => this.amend(this.planVariant(isFull ? [] : [record])));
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

  get assumed(): string[] {
    return this.choice ? [] : distinct([...this.plans.values()].flatMap(({ assumed }) => assumed));
  }

  private planVariant(records: Fields[], header?: string[]): Plan {
    const sample = records.map(flatten);
    const fields = header ?? fieldsIn(sample);
    const shape = shapeOf({ id: sample.at(0)?.get('syntax') ?? this.layout.id, fields, sample });
    const inner = [VENDORS, CARRIERS].map((formats) => formats.find((format) => format.matches(shape)));
    return planRecords(
      distinct([...inner, this.format]).filter((format) => format !== undefined),
      profileColumns(fields, sample),
    );
  }

  private amend(plan: Plan): Plan {
    // Whoever names another signature wants the records that have it, whatever their kind.
    const filters = this.changed.signature && { alertIf: undefined, skipIf: undefined };
    return { ...plan, ...filters, keys: withDepartures(plan.keys, this.changed) };
  }
}
