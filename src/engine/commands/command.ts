import type { KindId } from '../../catalog/kinds';
import { InputError } from '../../model/errors';
import type { Device } from '../../model/inventory';
import type { SuppliedCell } from '../../model/matrix';
import type { Period } from '../../model/time';
import type { JournalEntry, Verdict } from '../../model/triage';
import type { TwinEdit } from '../../model/twin';
import type { MemoryCommand } from '../memory/commands';
import type { ResolveConflictCommand } from '../merge/resolve-conflict';
import type { ResponseCommand } from '../response/entries';
import type { RuleDraft } from '../rules/draft';

/** Chains and lone alerts, single nodes, and every node of a signature, by id or name. */
export interface CommandSubjects {
  items?: string[];
  nodes?: string[];
  threats?: string[];
  /** The time range on screen, to which the signatures are held. */
  period?: Period;
}

export type Command =
  | { type: 'verdict'; verdict: Verdict | null; subjects: CommandSubjects }
  | { type: 'assign'; owner: string; subjects: CommandSubjects }
  | { type: 'ungrey' | 'detach' | 'merge' | 'split' | 'confirm' | 'reject'; subjects: CommandSubjects }
  | { type: 'rule'; draft: RuleDraft }
  | { type: 'remove-rule'; replaces: string }
  | { type: 'cell'; cell: SuppliedCell }
  | { type: 'correct'; threat: string; kind: KindId }
  | { type: 'device'; device: Device; before?: Device }
  | ResponseCommand
  | MemoryCommand
  | ResolveConflictCommand
  | { type: 'twin'; name: string; edit: TwinEdit }
  | { type: 'undo'; entry: string };

export type CommandOnSubjects = Extract<Command, { subjects: CommandSubjects }>;

export type EntryContent = Pick<JournalEntry, 'action' | 'summary'>;

export function throwNoLongerInCase(): never {
  throw new InputError('That is no longer in the case.');
}
