import { isPlaceholder, parseIdentifier } from './address';

/**
 * At most one column of a table has each of these roles. `target` is also the device of a table that names only one.
 * `tag` and `value` are for a historian's export with a row for each reading.
 */
export const TELEMETRY_ROLES = ['time', 'date', 'source', 'target', 'label', 'tag', 'value', 'payload'] as const;
export type TelemetryRole = (typeof TELEMETRY_ROLES)[number];

/** What a column is used for. A `number` or a `category` is a feature. A twin also tells control inputs and setpoints apart. */
export const COLUMN_USES = [...TELEMETRY_ROLES, 'number', 'category', 'control', 'setpoint', 'ignore'] as const;
export type ColumnUse = (typeof COLUMN_USES)[number];

/** Patterns for the keys of columns that hold labels, best first. */
export const LABEL_COLUMN_PATTERNS = [
  /^labels?$/,
  /^(?:attack|threat)(?:type|cat|category|label|name|class)$|^(?:multi|detailed)(?:label|class)$/,
  /^(?:class|label)\d?$|^(?:normality|normalattack|groundtruth|isattack|attflag|attackflag|malicious|marker)$|(?<!flow)label$/,
];

export interface TelemetryColumn {
  name: string;
  /** NaN where a cell is empty or holds text. */
  numbers: Float32Array;
  /** For a cell that holds text, its place in `texts` plus 1. Missing in a column that has none. */
  codes?: Int32Array;
  texts: string[];
  /** It has too many different texts to keep, so the later ones read as empty. */
  overflows?: boolean;
  /** The file itself declares it a category. */
  isNominal?: boolean;
}

/** The records of one file of flows, logs or readings, in the file's order. */
export interface Telemetry {
  count: number;
  columns: TelemetryColumn[];
  roles: Partial<Record<TelemetryRole, string>>;
  /** NaN for a record whose time cannot be read. */
  time?: Float64Array;
  /** The times only count from the start of the capture. */
  isRelative: boolean;
  /** As in JSON, a record may leave out a field, so a whole file may. */
  isSparse: boolean;
  /** Each record's number in its file, from 1, and where its bytes lie. */
  record: Uint32Array;
  offset: Float64Array;
  length: Uint32Array;
}

export const getCellText = (column: TelemetryColumn | undefined, row: number): string =>
  column?.texts[(column.codes?.[row] ?? 0) - 1] ?? '';

export const findColumnByRole = (
  { columns, roles }: Pick<Telemetry, 'columns' | 'roles'>,
  role: TelemetryRole,
): TelemetryColumn | undefined => columns.find(({ name }) => name === roles[role]);

/** One spelling for a device's name or address. */
export const toDeviceKey = (text: string): string =>
  isPlaceholder(text) ? '' : (parseIdentifier(text)?.text ?? text).toLowerCase();

const DETECTOR_SUFFIX = ' (detector)';

/** The signature of a detector's alerts. */
export const formatDetectorSignature = (label: string): string =>
  `${/^-?[\d.]+$/.test(label) ? `Class ${label}` : label}${DETECTOR_SUFFIX}`;

/** The class that a detector reported, if this is the signature of one. */
export const parseDetectorSignature = (name: string): string | undefined =>
  name.endsWith(DETECTOR_SUFFIX) ? name.slice(0, -DETECTOR_SUFFIX.length) : undefined;

/** A and E of Algorithm 1 as a detector measured them, over features scaled from 0 to 1. */
export interface MeasuredProfiles {
  features: string[];
  threats: { label: string; means: number[] }[];
  /** Over all normal records. */
  normal: number[];
  /** By device, since only a case's inventory knows their types. */
  devices: { device: string; records: number; means: number[] }[];
}
