import { ENTITY_TYPES } from './entity';
import type { ColumnUse } from './telemetry';
import type { Period } from './time';

/** The parts that a field can play in an alert, each with what a sentence calls it. */
export const ALERT_ROLE_NAMES = {
  time: 'time',
  date: 'date',
  signature: 'signature',
  source: 'source',
  sourceName: 'source’s name',
  target: 'target',
  targetName: 'target’s name',
  host: 'reporting host',
  hostName: 'reporting host’s name',
  port: 'target port',
  sourcePort: 'source port',
  severity: 'severity',
  count: 'number of alerts',
  technique: 'ATT&CK technique',
  tactic: 'ATT&CK tactic',
  class: 'class or tags',
  cve: 'CVE',
  account: 'account',
  mailbox: 'mailbox',
  file: 'file',
  hash: 'hash',
  domain: 'domain',
  url: 'URL',
};
export type AlertRole = keyof typeof ALERT_ROLE_NAMES;
export const ALERT_ROLES = Object.keys(ALERT_ROLE_NAMES) as AlertRole[];

/** The same for an inventory. */
export const INVENTORY_ROLE_NAMES = {
  name: 'name',
  address: 'address',
  network: 'subnet',
  type: 'type',
  os: 'operating system',
  zone: 'zone',
  level: 'Purdue level',
  criticality: 'criticality',
  ports: 'open ports',
  cves: 'CVEs',
  site: 'site',
  shared: 'mark of a shared address',
  from: 'start of a lease',
  until: 'end of a lease',
};
export type InventoryRole = keyof typeof INVENTORY_ROLE_NAMES;
export const INVENTORY_ROLES = Object.keys(INVENTORY_ROLE_NAMES) as InventoryRole[];

/** What a column of either kind of file can be mapped to. */
export type ColumnRole = AlertRole | InventoryRole;
export const COLUMN_ROLES: ColumnRole[] = [...ALERT_ROLES, ...INVENTORY_ROLES];

/** Every field in one of these roles counts. In any other, the first that has a value does. */
export const MULTI_FIELD_ROLES: ColumnRole[] = [
  'technique',
  'tactic',
  'class',
  'cve',
  ...ENTITY_TYPES,
  'name',
  'address',
  'network',
  'ports',
  'cves',
];

/**
 * The field or fields that play each role, or an empty name for none. Fields of a file without a header are
 * `column 1`, `column 2` and so on.
 */
export type ColumnChoice = Partial<Record<ColumnRole, string | string[]>>;

/** The fields that play each role, best first. */
export type FieldsByRole = Partial<Record<ColumnRole, string[]>>;

export const DATE_ORDERS = ['dmy', 'mdy'] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

/** How numeric severities run, from the mildest to the worst. */
export const SEVERITY_SCALES = ['4-1', '7-0', '1-3', '1-4', '1-5', '0-10', '0-15', '0-100'] as const;
export type SeverityScale = (typeof SEVERITY_SCALES)[number];

export const SOURCE_KINDS = ['alerts', 'inventory', 'matrix', 'telemetry', 'detector', 'memory', 'indicators'] as const;
export type SourceKind = (typeof SOURCE_KINDS)[number];

/** What the analyst can say about one file. */
export interface SourceOptions {
  /** Overrides what the file's content suggests. */
  holds?: SourceKind;
  site?: string;
  /** IANA zone for times that name none. */
  zone?: string;
  /** The zone is that of an earlier answer, and follows if that is corrected. */
  inheritsZone?: boolean;
  /** Seconds to add to every time, for a sensor whose clock is off. */
  clockOffset?: number;
  /** The year of the earliest record, for times that name none. */
  year?: number;
  dateOrder?: DateOrder;
  severityScale?: SeverityScale;
  columns?: ColumnChoice;
  /** The live source that this file is a part of. */
  feed?: string;
  /** For such a part: the roles that the earlier parts gave to the fields of each kind of record. */
  judged?: Record<string, InferredRoles>;
  /** For telemetry: the columns whose use is not left to the proposal. */
  uses?: Record<string, ColumnUse>;
}

/** The keys of the fields that inference gave each role, and of those that it gave none. */
export interface InferredRoles {
  roles: Partial<Record<AlertRole, string[]>>;
  unused: string[];
}

export const REMEMBERED_OPTIONS = ['columns', 'dateOrder', 'severityScale', 'zone'] as const;

/** An answer kept for every file with this header. */
export interface SavedAnswer extends Pick<SourceOptions, (typeof REMEMBERED_OPTIONS)[number]> {
  header: string;
}

/** A file's fields and first records, for the analyst to map. */
export interface SourcePreview {
  /** Identifies files with the same fields. */
  header: string;
  fields: string[];
  rows: string[][];
  /** The best field in each role, as the file is read or as is guessed. */
  columns: Partial<Record<ColumnRole, string>>;
  /** All of the fields in each of those roles. */
  roles?: FieldsByRole;
  /** The fields in each role if the analyst chooses none, for alerts and for an inventory alike. */
  proposal?: FieldsByRole;
  /** The proposal is not sure enough to be used until the analyst confirms it. */
  isGuess?: boolean;
}

export type ImportAmbiguity = 'content' | 'columns' | 'dateOrder' | 'year';

export interface Rejection {
  line: number;
  reason: string;
}

export interface SourceSummary {
  name: string;
  holds: SourceKind;
  format: string;
  imported: number;
  /** Records that are no alerts, or that another file already holds. */
  skipped: number;
  rejectedCount: number;
  rejected: Rejection[];
  /** What had to be assumed, as sentences. */
  assumed: string[];
  period?: Period;
}
