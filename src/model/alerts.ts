import type { EntityTable } from './entity';
import type { Period } from './time';

/** A severity's number is its place here. */
export const SEVERITIES = ['unknown', 'info', 'low', 'medium', 'high', 'critical'] as const;
export type Severity = (typeof SEVERITIES)[number];

/** Each severity's number, by its name. */
export const SEVERITY = Object.fromEntries(SEVERITIES.map((name, i) => [name, i])) as Record<Severity, number>;

/** What alerts say about their own signature. */
export interface Signature {
  name: string;
  /** ATT&CK techniques and tactics, by id or name. */
  attack: string[];
  /** Classes, groups, tags and CVE ids. */
  classes: string[];
}

/** An end of an alert that is more than a bare IPv4 address. */
export interface LabelledEnd {
  address?: string;
  name?: string;
  /** The end is an account or a mailbox, because the alert names no device there. `name` is the same text. */
  account?: string;
}

/** The distinct ends in one file. Most are bare IPv4 addresses, and those are kept as numbers. */
export interface EndTable {
  ipv4: Uint32Array;
  labelled: Map<number, LabelledEnd>;
}

/** Where a column has two types, it has the wider one only if its values need that. */
export interface AlertColumns {
  time: Float64Array;
  signature: Uint16Array;
  /** Indexes into the end table. An alert that happened on one device has a target and no source. */
  source: Int16Array | Int32Array;
  target: Int16Array | Int32Array;
  /** The target's port and the source's, or 0 if unknown. */
  port: Uint16Array;
  sourcePort: Uint16Array;
  severity: Uint8Array;
  /** The record's number in its file, from 1, and where its bytes lie. The original text stays on disk. */
  record: Uint32Array;
  offset: Uint32Array | Float64Array;
  length: Uint16Array | Uint32Array;
}

/** The alerts of one file, in the file's order. */
export interface AlertTable {
  count: number;
  columns: AlertColumns;
  signatures: Signature[];
  ends: EndTable;
  /** Missing if no alert names one. */
  entities?: EntityTable;
  period: Period;
  /** Where a row stands for several alerts: how many, and over how many milliseconds. */
  runs?: {
    alerts: Uint32Array;
    length: Float64Array;
    /** A cluster folded them, and still has the single alerts. Otherwise the row itself gave a count. */
    folded?: boolean;
  };
}

/** The target of an alert that names no device, account or mailbox there. It links nothing. */
export const NO_DEVICE = '(no device)';
