import { ENTITY_TYPES } from './entity';
import type { Use } from './telemetry';
import type { Period } from './time';

/** The parts that a field can play in an alert. `host` is the device that reported it. */
export const ROLES = [
  'time',
  'date',
  'signature',
  'source',
  'sourceName',
  'target',
  'targetName',
  'host',
  'hostName',
  'port',
  'sourcePort',
  'severity',
  'technique',
  'tactic',
  'class',
  'cve',
  ...ENTITY_TYPES,
] as const;
export type Role = (typeof ROLES)[number];

/** The field that plays each role. Fields of a file without a header are `column 1`, `column 2` and so on. */
export type ColumnChoice = Partial<Record<Role, string>>;

export const DATE_ORDERS = ['dmy', 'mdy'] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

/** How numeric severities run, from the mildest to the worst. */
export const SEVERITY_SCALES = ['4-1', '7-0', '1-3', '1-4', '1-5', '0-10', '0-15', '0-100'] as const;
export type SeverityScale = (typeof SEVERITY_SCALES)[number];

export const CONTENTS = ['alerts', 'inventory', 'matrix', 'telemetry', 'detector'] as const;
export type Content = (typeof CONTENTS)[number];

/** What the analyst can say about one file. */
export interface SourceOptions {
  /** Overrides what the file's content suggests. */
  holds?: Content;
  site?: string;
  /** IANA zone for times that name none. */
  zone?: string;
  /** Seconds to add to every time, for a sensor whose clock is off. */
  clockOffset?: number;
  /** The year of the earliest record, for times that name none. */
  year?: number;
  dateOrder?: DateOrder;
  severityScale?: SeverityScale;
  columns?: ColumnChoice;
  /** The live source that this file is a part of. */
  feed?: string;
  /** For telemetry: the columns whose use is not left to the proposal. */
  uses?: Record<string, Use>;
}

/** An answer kept for every file with this header. */
export interface SavedAnswer extends Pick<SourceOptions, 'columns' | 'dateOrder' | 'severityScale'> {
  header: string;
}

/** A file's fields and first records, for the analyst to map. */
export interface Preview {
  /** Identifies files with the same fields. */
  header: string;
  fields: string[];
  rows: string[][];
  columns: ColumnChoice;
}

export type Doubt = 'columns' | 'dateOrder' | 'year';

export interface Rejection {
  line: number;
  reason: string;
}

export interface SourceSummary {
  name: string;
  holds: Content;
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
