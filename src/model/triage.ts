import type { DeviceRef } from './device-ref';
import type { Entity } from './entity';
import type { Device } from './inventory';
import type { SuppliedCell } from './matrix';
import type { NoticeAnswers, NoticeField } from './nis2';
import type { MeasureType } from './measure';
import type { Asset, ForgetRequest } from './memory';
import { formatUtcTime, type Period } from './time';
import type { TwinEdit } from './twin';
import { formatList, quoteText } from './format';

export const VERDICTS = {
  'true-positive': 'True positive',
  'false-positive': 'False positive',
  authorised: 'Authorised activity',
  escalated: 'Escalated',
} as const;
export type Verdict = keyof typeof VERDICTS;

/** The verdicts that say that it was an attack. */
export const CONFIRMING_VERDICTS: Verdict[] = ['true-positive', 'escalated'];

export const CONDITION_TESTS = { is: 'is', starts: 'starts with', ends: 'ends with', contains: 'contains' } as const;

export interface RuleCondition {
  on: 'entity' | 'field';
  /** The type of the entity, or the name of the original field. */
  name: string;
  test: keyof typeof CONDITION_TESTS;
  value: string;
}

/** Known activity. Its period is when it applies: up to its expiry, or a maintenance window. A missing part matches anything. */
export interface Rule extends Period {
  threat?: string;
  /** `null` matches only what happened on the target itself. */
  source?: DeviceRef | null;
  target?: DeviceRef;
  /** Every alert of a burst must meet them all. */
  conditions?: RuleCondition[];
}

export function describeRule({ threat, source, target, conditions = [], start, end }: Rule): string {
  const what = threat === undefined ? 'any threat' : quoteText(threat);
  const from = source === null ? '' : ` from ${source?.ids[0] ?? 'any source'}`;
  const tests = conditions.map(
    ({ on, name, test, value }) =>
      `the ${on === 'field' ? `field ${quoteText(name)}` : name} ${CONDITION_TESTS[test]} ${quoteText(value)}`,
  );
  const where = tests.length ? `, where ${formatList(tests, Infinity)}` : '';
  const when = start > 0 ? `from ${formatUtcTime(start)} to ${formatUtcTime(end)}` : `until ${formatUtcTime(end)}`;
  return `${what}${from} on ${target?.ids[0] ?? 'any device'}${where}, ${when}`;
}

/** Alerts by the fingerprints of their records. */
export interface RowFingerprints {
  /** The key of the file that held them, or the name of their live source. */
  origin: string;
  /** Eight bytes for each, in base64. */
  prints: string;
  /** Where a row stands for several alerts that a cluster has folded: for how many it stood. */
  counts?: number[];
}

/**
 * What an entry is about: a step, or without ends a whole signature. `rows` alone says which alerts those are, and the
 * rest is how they were shown. A recovered step has its ends, and the rows of the step that needed it.
 */
export interface StepMatch extends Rule {
  /** Missing only in an entry of version 1 whose alerts have not been found yet. */
  rows?: RowFingerprints[];
  /** In version 1: one of its alerts. */
  alert?: { source: string; record: number };
}

export const isSignatureMatch = ({ target }: StepMatch): boolean => target === undefined;

/** A chain as it was when judged. */
export interface ChainAtVerdict {
  title: string;
  score: number;
  steps: {
    threat: string;
    source: string | null;
    target: string;
    start: number;
    end: number;
    state: string;
    alerts: number;
  }[];
  edges: { from: number; to: number; reason: string }[];
}

export type JournalAction =
  /** A verdict of `null` opens the steps again. `seenUntil` is the time of the case's last alert by then. */
  | { type: 'verdict'; verdict: Verdict | null; steps: StepMatch[]; chains: ChainAtVerdict[]; seenUntil?: number }
  | { type: 'assign'; owner: string; steps: StepMatch[] }
  | { type: 'ungrey' | 'detach' | 'merge' | 'split' | 'confirm' | 'reject'; steps: StepMatch[] }
  /** An edit names the entry of the rule that it replaces. */
  | { type: 'rule'; rule: Rule; replaces?: string }
  | { type: 'remove-rule'; replaces: string }
  | { type: 'cell'; cell: SuppliedCell }
  | { type: 'correct'; threat: string; kind: string }
  /** Only what differs from `before` is the analyst's edit. Version 1 did not keep that. */
  | { type: 'device'; device: Device; before?: Device }
  /** A containment measure is done, on a device or an entity. `until` is the end of the latest step that called for it. */
  | { type: 'contain'; measure: MeasureType; device?: DeviceRef; entity?: Entity; until: number }
  /** The answers for the NIS2 notice of the chain that holds these steps. `changed` are those that its author gave or cleared. */
  | { type: 'notice'; answers: NoticeAnswers; changed?: NoticeField[]; steps: StepMatch[] }
  | ({ type: 'forget' } & ForgetRequest)
  /** These hosts and accounts are no longer compromised. */
  | { type: 'clear'; assets: Asset[] }
  /** `twin` is a fingerprint of the twin's file. */
  | { type: 'twin'; twin: string; edit: TwinEdit }
  | { type: 'undo'; entry: string };

/** One line of a case's history. The history only grows: an undo is an entry too. */
export interface JournalEntry {
  id: string;
  at: number;
  by: string;
  note: string;
  /** What was done, as a sentence. */
  summary: string;
  action: JournalAction;
  /**
   * The latest entries that its author had seen. Only a merge sets this: without it, an entry follows all that
   * stand before it.
   */
  after?: string[];
  /** Only in a tick or a notice from an earlier case: the ids of the confirmations of the incident that it belongs to. */
  incident?: string[];
}

export type JournalEntryOfType<T extends JournalAction['type']> = JournalEntry & {
  action: JournalAction & { type: T };
};

/** An entry for people to read: the fingerprints mean nothing outside the case, and may run to megabytes. */
export function omitFingerprints(entry: JournalEntry): JournalEntry {
  const { action } = entry;
  if (!('steps' in action)) return entry;
  return { ...entry, action: { ...action, steps: action.steps.map(({ rows: _, ...shown }) => shown) } };
}

/** The ids of the entries that have been undone. Undoing an undo brings its entry back. */
export function findUndoneIds(journal: readonly JournalEntry[]): Set<string> {
  const undone = new Set<string>();
  for (const { id, action } of journal.toReversed())
    if (action.type === 'undo' && !undone.has(id)) undone.add(action.entry);
  return undone;
}

/** The entries that have been neither undone nor replaced, oldest first. */
export function listEntriesInForce(journal: readonly JournalEntry[]): JournalEntry[] {
  const undone = findUndoneIds(journal);
  const replaced = new Set<string | undefined>();
  // A later edit also replaces what the one before it did, even if that one has been undone.
  for (const { id, action } of journal.toReversed())
    if ('replaces' in action && (!undone.has(id) || replaced.has(id))) replaced.add(action.replaces);
  return journal.filter(({ id, action }) => action.type !== 'undo' && !undone.has(id) && !replaced.has(id));
}

export const filterEntries = <T extends JournalAction['type']>(
  entries: readonly JournalEntry[],
  ...types: T[]
): JournalEntryOfType<T>[] =>
  entries.filter((entry): entry is JournalEntryOfType<T> => (types as string[]).includes(entry.action.type));
