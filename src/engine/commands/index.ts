// What the analyst does to what is on the screen, turned into journal entries that outlive it.
import { KINDS } from '../../catalog/kinds';
import { quoteText } from '../../model/format';
import { getDeviceName } from '../../model/inventory';
import type { Checkpoint } from '../../model/task';
import { describeRule, findUndoneIds } from '../../model/triage';
import type { CaseSnapshot } from '../case-snapshot';
import { describeMemoryCommand } from '../memory/commands';
import { describeConflictResolution } from '../merge/resolve-conflict';
import { describeResponseCommand } from '../response/entries';
import { describeRuleEntry, findRule } from '../rules/draft';
import { throwNoLongerInCase, type Command, type EntryContent } from './command';
import { createEntryContentForSubjects } from './on-subjects';
import { UnchangedError } from './unchanged-error';

export type { Command, CommandSubjects } from './command';

/** Throws if the command would change nothing, so that the history holds only what happened. */
export async function createEntryContent(
  snapshot: CaseSnapshot,
  command: Command,
  note: string,
  checkpoint: Checkpoint,
): Promise<EntryContent> {
  switch (command.type) {
    case 'rule':
      return describeRuleEntry(snapshot, command.draft, note);
    case 'remove-rule': {
      const { rule } = findRule(snapshot, command.replaces).action;
      return { action: command, summary: `Removed the rule: ${describeRule(rule)}` };
    }
    case 'settle':
      return describeConflictResolution(snapshot, command, checkpoint);
    case 'cell':
      return {
        action: command,
        summary: `Set ${quoteText(command.cell.threat)} to ${command.cell.level} on ${command.cell.device}`,
      };
    case 'correct':
      return { action: command, summary: `Read ${quoteText(command.threat)} as “${KINDS[command.kind].name}”` };
    case 'device':
      return { action: command, summary: `Edited the device ${getDeviceName(command.device)}` };
    case 'contain':
    case 'notice':
      return describeResponseCommand(snapshot, command, checkpoint);
    case 'forget':
    case 'clear':
      return describeMemoryCommand(snapshot, command);
    case 'twin':
      return (await import('../detection/twin-edits')).describeTwinEdit(snapshot, command.name, command.edit);
    case 'undo': {
      const { journal } = snapshot.document;
      const { summary } = journal.find(({ id }) => id === command.entry) ?? throwNoLongerInCase();
      if (findUndoneIds(journal).has(command.entry)) throw new UnchangedError('That has already been undone.');
      return { action: command, summary: `Undid: ${summary}` };
    }
    default:
      return createEntryContentForSubjects(snapshot, command, note, checkpoint);
  }
}
