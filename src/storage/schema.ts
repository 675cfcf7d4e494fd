import { z } from 'zod';
import { CASE_VERSION, type StoredCase } from '../model/case';
import { ENTITY_TYPES } from '../model/entity';
import { InputError } from '../model/errors';
import { CLUSTER_PRESETS, FEED_KINDS, type ClusterPreset } from '../model/feed';
import { CRITICALITIES } from '../model/inventory';
import { LEVELS } from '../model/matrix';
import { NOTICE_FIELDS, NOTICE_QUESTIONS, NOTICE_TIMES } from '../model/nis2';
import { MEASURE_TYPES } from '../model/measure';
import {
  SOURCE_KINDS,
  DATE_ORDERS,
  COLUMN_ROLES,
  ALERT_ROLES,
  SEVERITY_SCALES,
  type SavedAnswer,
  type SourceOptions,
} from '../model/source';
import { COLUMN_USES } from '../model/telemetry';
import { CONDITION_TESTS, VERDICTS, type RuleCondition, type Rule, type Verdict } from '../model/triage';

// zod would otherwise try to compile its checks with `eval`, which the page's policy forbids.
z.config({ jitless: true });

const text = z.string();
const number = z.number();
const texts = z.array(text);
const period = { start: number, end: number };

export const sourceOptionsSchema = z.strictObject({
  holds: z.enum(SOURCE_KINDS).optional(),
  site: text.optional(),
  zone: text.optional(),
  inheritsZone: z.boolean().optional(),
  clockOffset: number.optional(),
  year: z.int().min(1980).max(2099).optional(),
  dateOrder: z.enum(DATE_ORDERS).optional(),
  severityScale: z.enum(SEVERITY_SCALES).optional(),
  columns: z.partialRecord(z.enum(COLUMN_ROLES), text.or(z.array(text)).optional()).optional(),
  feed: text.optional(),
  judged: z
    .record(text, z.strictObject({ roles: z.partialRecord(z.enum(ALERT_ROLES), z.array(text)), unused: z.array(text) }))
    .optional(),
  uses: z.record(text, z.enum(COLUMN_USES)).optional(),
}) satisfies z.ZodType<SourceOptions>;

export const savedAnswerSchema = sourceOptionsSchema
  .pick({ columns: true, dateOrder: true, severityScale: true, zone: true })
  .extend({ header: text }) satisfies z.ZodType<SavedAnswer>;

const deviceRef = z.object({ site: text, ids: texts.min(1) });
const entity = z.object({ type: z.enum(ENTITY_TYPES), value: text });
const stepScope = z.object({
  ...period,
  threat: text.optional(),
  source: deviceRef.nullish(),
  target: deviceRef.optional(),
});
const condition = z.object({
  on: z.enum(['entity', 'field']),
  name: text,
  test: z.enum(Object.keys(CONDITION_TESTS) as RuleCondition['test'][]),
  value: text,
});
const rule = stepScope
  .extend({
    conditions: z.array(condition).optional(),
    // Version 2 had this one condition.
    entity: entity.optional(),
  })
  .transform(({ entity: named, ...rest }): Rule =>
    named ? { ...rest, conditions: [{ on: 'entity', name: named.type, test: 'is', value: named.value }] } : rest,
  );
const rows = z.object({
  origin: text,
  prints: text.regex(/^[A-Za-z0-9+/]*={0,2}$/),
  counts: z.array(number).optional(),
});
const steps = z.array(
  stepScope.extend({ rows: z.array(rows).optional(), alert: z.object({ source: text, record: number }).optional() }),
);
const chainAtVerdict = z.object({
  title: text,
  score: number,
  steps: z.array(
    z.object({ ...period, threat: text, source: text.nullable(), target: text, state: text, alerts: number }),
  ),
  edges: z.array(z.object({ from: number, to: number, reason: text })),
});
const device = z.object({
  site: text,
  names: texts,
  addresses: texts,
  type: text.optional(),
  os: text.optional(),
  zone: text.optional(),
  level: number.optional(),
  criticality: z.enum(CRITICALITIES).optional(),
  shared: z.boolean().optional(),
  ports: z.array(number).optional(),
  cves: texts.optional(),
});

const noticeAnswers = z.object({
  ...Object.fromEntries(Object.keys(NOTICE_QUESTIONS).map((question) => [question, text.optional()])),
  ...Object.fromEntries(Object.keys(NOTICE_TIMES).map((time) => [time, number.optional()])),
});

const twinRule = z.object({ name: text, text }).optional();
const twinEdit = z.discriminatedUnion('type', [
  z.object({ type: z.literal('rule'), old: twinRule, rule: twinRule, episode: z.object(period).optional() }),
  z.object({ type: z.literal('attack'), episode: z.object(period) }),
  z.object({
    type: z.literal('tags'),
    changes: z.array(z.object({ tag: text, low: number.optional(), high: number.optional(), device: text.optional() })),
  }),
]);

const action = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('verdict'),
    verdict: z.enum(Object.keys(VERDICTS) as Verdict[]).nullable(),
    steps,
    chains: z.array(chainAtVerdict),
    seenUntil: number.optional(),
  }),
  z.object({ type: z.literal('assign'), owner: text, steps }),
  z.object({ type: z.literal(['ungrey', 'detach', 'merge', 'split', 'confirm', 'reject']), steps }),
  z.object({ type: z.literal('rule'), rule, replaces: text.optional() }),
  z.object({ type: z.literal('remove-rule'), replaces: text }),
  z.object({
    type: z.literal('cell'),
    cell: z.object({ threat: text, device: text, level: z.enum(LEVELS), grade: number.optional() }),
  }),
  z.object({ type: z.literal('correct'), threat: text, kind: text }),
  z.object({ type: z.literal('device'), device, before: device.optional() }),
  z.object({
    type: z.literal('contain'),
    measure: z.enum(MEASURE_TYPES),
    device: deviceRef.optional(),
    entity: entity.optional(),
    until: number,
  }),
  z.object({
    type: z.literal('notice'),
    answers: noticeAnswers,
    changed: z.array(z.enum(NOTICE_FIELDS)).optional(),
    steps,
  }),
  z.object({ type: z.literal('forget'), device: deviceRef, threat: text.optional(), until: z.int() }),
  z.object({ type: z.literal('clear'), assets: z.array(deviceRef.extend({ type: z.enum(['host', 'account']) })) }),
  z.object({ type: z.literal('twin'), twin: text, edit: twinEdit }),
  z.object({ type: z.literal('undo'), entry: text }),
]);

export const entrySchema = z.object({
  id: text,
  at: number,
  by: text,
  note: text,
  summary: text,
  action,
  after: texts.optional(),
  incident: texts.optional(),
});

export const settingsSchema = z.object({ rho: number.positive().max(1), reference: z.enum(['overall', 'device']) });

export const feedSchema = z.object({
  name: text,
  kind: z.enum(FEED_KINDS),
  address: text,
  retention: number.positive(),
  options: sourceOptionsSchema,
  parts: number,
  kept: texts.default([]),
  expired: z.object({ count: number, until: number }),
  gaps: z.array(z.object({ after: number, cause: text })),
  query: z
    .object({
      index: text,
      preset: z.enum(Object.keys(CLUSTER_PRESETS) as ClusterPreset[]),
      filter: text,
      start: number,
      end: number.optional(),
    })
    .optional(),
  cursor: z
    .object({
      offset: number,
      mark: text,
      copies: z.array(z.object({ offset: number, mark: text })),
      emptySince: number,
      seen: texts,
      lastEvent: text,
      eventBeforeLastAlert: text,
      idRegularity: number,
      slices: z.array(z.object({ ...period, count: number })),
    })
    .partial()
    .optional(),
});

const caseSchema = z.object({
  format: z.literal('greychain-case'),
  version: z.literal([1, 2, CASE_VERSION]),
  product: text,
  id: text,
  name: text,
  changed: number,
  filed: number.optional(),
  settings: settingsSchema,
  sources: z.array(z.object({ key: text, name: text, modified: number, sha256: text, options: sourceOptionsSchema })),
  journal: z.array(entrySchema),
  feeds: z.array(feedSchema).default([]),
  memoryChoice: z.enum(['chosen', 'none']).optional(),
  seen: z.array(z.object({ by: text, nodes: texts })),
  drafts: z.record(text, text).default({}),
}) satisfies z.ZodType<StoredCase>;

/** Such as `journal.action.note`. */
type FieldPath<T> = T extends (infer Item)[]
  ? FieldPath<Item>
  : { [Field in keyof T & string]-?: Field | `${Field}.${FieldPath<Extract<T[Field], object>>}` }[keyof T & string];

/** An entry has the type of a rule or a device here, but makes no use of these fields. */
type UnusedField = 'steps.conditions' | `${'device' | 'before'}.${'leases' | 'portsIncomplete'}`;
type ParsedFieldPath = FieldPath<z.output<typeof caseSchema>> | `journal.action.${UnusedField}${string}`;

/** The schema drops what it does not name. So this does not compile while it lacks a field, even an optional one. */
export type StoredFieldPath<Path extends ParsedFieldPath = FieldPath<StoredCase>> = Path;

export const describeIssue = ({ issues: [{ path, message }] }: z.ZodError): string =>
  path.length ? `${path.join('.')}: ${message}` : message;

/**
 * Checks a case from the browser's storage or from a file. When the format changes, older ones are migrated here.
 * Version 1 lacks a step's `rows` and a device edit's `before`. Those follow from the case's files, so
 * engine/judgements/migrate-version-1.ts adds them when it has read these.
 */
export function parseStoredCase(value: unknown): StoredCase {
  const { data: header } = z.object({ version: number, product: text }).safeParse(value);
  if (header && header.version > CASE_VERSION) {
    throw new InputError(
      `it was saved by a newer Greychain (${header.product}); open it with that version or a later one`,
    );
  }
  const { data, error } = caseSchema.safeParse(value);
  if (error) throw new InputError(`it is damaged (${describeIssue(error)})`);
  const feeds =
    data.version < 3 ? data.feeds.map((stored) => ({ ...stored, kept: findKeptParts(stored.name, data) })) : data.feeds;
  return { ...data, feeds, version: CASE_VERSION };
}

/** Before version 3, only their names told the parts that a live source's retention had kept. */
const findKeptParts = (feedName: string, { sources }: StoredCase): string[] =>
  sources.flatMap(({ name, options }) =>
    options.feed === feedName && name.startsWith(`${feedName} kept `) ? name : [],
  );
