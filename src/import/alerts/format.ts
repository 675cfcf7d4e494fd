import type { AlertTable, Severity } from '../../model/alerts';
import type { AlertRole, SeverityScale } from '../../model/source';
import type { RecordFields } from '../fields';
import type { FileLayout } from '../layouts/layout';
import type { RecordShape } from '../shape';

/** Fields that are no part of an alert, but tell how to read its record. The analyst cannot map them. */
export const CONTROL_SLOTS = [
  /** The zone of a time that names none, and a Java pattern for its spelling. */
  'zone',
  'timeFormat',
  /** Whether the record is an alert, by `alertIf`; and the signature of one that is and has no other. */
  'kind',
  'otherwise',
  /** Whether it is a kind of record that is no alert after all, by `skipIf`. */
  'subkind',
  /** Which tool's numbers the severity is in, by `fallingIf`. */
  'sensor',
  /** Whether it fired on the server's answer, by `answerIf`; the flow's client; and the address that the rule calls the target. */
  'direction',
  'client',
  'victim',
  /** The finding that the record is about, and whether it only updates that, by `updateIf`; without one, any repeat does. */
  'finding',
  'activity',
] as const;

/** Anything that a field can be read for. */
export type FieldSlot = AlertRole | (typeof CONTROL_SLOTS)[number];

/** For each slot, the keys of the fields that can fill it, best first. */
export type SlotKeys = Partial<Record<FieldSlot, string[]>>;

/** The keys of all, slot by slot, in this order. */
export function mergeSlotKeys(...all: SlotKeys[]): SlotKeys {
  const joined: SlotKeys = {};
  for (const [slot, keys] of all.flatMap(Object.entries) as [FieldSlot, string[]][])
    joined[slot] = [...(joined[slot] ?? []), ...keys];
  return joined;
}

/** Changes a record before its fields are picked. Gives nothing for a record that is no alert. */
export type RecordTransform = (record: RecordFields) => RecordFields | undefined;

/** How one tool's records are read, whether they come as CSV, JSON, CEF or key=value. */
export interface AlertDialect {
  /** These replace the usual names, slot by slot. */
  keys?: SlotKeys;
  scale?: SeverityScale;
  /** The scales of severity fields that have their own, by key. */
  scales?: Record<string, SeverityScale>;
  /** The numbers, and words in lower case, to which the tool gives a meaning of its own. */
  severities?: Record<string, Severity>;
  /** The keys of its carrier that it uses for something else, such as `suser` for a device's name. */
  reusedKeys?: string[];
  /** Fields for what a record says in a form that no key reaches, such as a list of devices with their directions. */
  computeFields?: (record: RecordFields) => RecordFields;
  fallingIf?: RegExp;
  alertIf?: RegExp;
  skipIf?: RegExp;
  answerIf?: RegExp;
  /** Some versions give an answer's own addresses and some the session's, so ports must show which it is. */
  answerNeedsPorts?: boolean;
  /** The source is a remote address, which a record with such a direction calls from the host. */
  outboundIf?: RegExp;
  updateIf?: RegExp;
  /** The log mixes alerts with other events, which have no signature. */
  mixed?: boolean;
  /**
   * If true, `host` is the sensor, so it stands in only for an alert that names neither end. If false, it is the
   * machine that the alert is about, and whoever sent or forwarded the record is not.
   */
  hostIsSensor?: boolean;
}

export interface AlertFormat extends AlertDialect {
  id: string;
  matches(shape: RecordShape): boolean;
  /** Anyone can add fields to it, so the roles that its keys leave open are judged by name and values. */
  open?: boolean;
  /** The keys of its own bookkeeping, which look like roles and have none. */
  hidden?: RegExp;
  /** Its field for the signature may name only the kind of log. */
  vagueSignature?: boolean;
  /** It carries other tools' records. Those that give the same text here are of one tool. */
  getVariant?: (record: RecordFields) => string;
  /** The carrier has already settled the time, with its zone and year. */
  ownTime?: boolean;
  /** Its transform looks at other records too, so one thread must read the whole file. */
  relatesRecords?: boolean;
  /** For a format whose records each stand for several alerts. */
  readRuns?(layout: FileLayout, alerts: AlertTable): Promise<AlertTable['runs']>;
  /** The fields that its transform reads, as it spells them. */
  transformFields?: string[];
  createTransform?(layout: FileLayout): Promise<RecordTransform | undefined> | RecordTransform | undefined;
}
