// What the analyst does to what is on the screen, turned into journal entries that outlive it.
import { describeStepEnds, getThreatName } from '../../analysis/explain/phrases';
import type { Step } from '../../analysis/link/step';
import type { Chain } from '../../analysis/rank';
import { KINDS, type KindId } from '../../catalog/kinds';
import { InputError } from '../../model/errors';
import { getDeviceName, type Device } from '../../model/inventory';
import type { SuppliedCell } from '../../model/matrix';
import type { Checkpoint } from '../../model/task';
import type { Period } from '../../model/time';
import {
  describeRule,
  findUndoneIds,
  VERDICTS,
  type JournalAction,
  type JournalEntry,
  type StepMatch,
  type ChainAtVerdict,
  type Verdict,
} from '../../model/triage';
import type { TwinEdit } from '../../model/twin';
import { formatCount, formatList, quoteText } from '../../model/format';
import { NONE } from '../../table/columns';
import { distinct } from '../../table/sets';
import { describeMemoryCommand, type MemoryCommand } from '../memory/commands';
import { describeConflictResolution, type ResolveConflictCommand } from '../merge/resolve-conflict';
import type { CaseSnapshot } from '../case-snapshot';
import { describeResponseCommand, type ResponseCommand } from '../response/entries';
import { describeRuleEntry, findRule, type RuleDraft } from '../rules/draft';
import { UnchangedError, findUnchangedReason } from './unchanged';
import { buildInboxItem, getItemTitle } from '../queries/views';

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

const VERBS = {
  ungrey: 'Kept in view',
  detach: 'Detached',
  merge: 'Merged',
  split: 'Split the chain at',
  confirm: 'Confirmed the recovered step',
  reject: 'Rejected the recovered step',
};

const throwNoLongerInCase = (): never => {
  throw new InputError('That is no longer in the case.');
};

type EntryContent = Pick<JournalEntry, 'action' | 'summary'>;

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

async function createEntryContentForSubjects(
  snapshot: CaseSnapshot,
  command: CommandOnSubjects,
  note: string,
  checkpoint: Checkpoint,
): Promise<EntryContent> {
  const { analysis, anchors } = snapshot;
  const { items = [], nodes = [], threats = [], period } = command.subjects;
  const chains = distinct(items.map((id) => snapshot.findItemById(id) ?? throwNoLongerInCase()));
  const single = nodes.map((id) => snapshot.findStepById(id) ?? throwNoLongerInCase());
  const isOfRecovered = command.type === 'confirm' || command.type === 'reject';
  const selectedSteps = [...chains.flatMap((chain) => chain.steps), ...single].filter(
    ({ recovery }) => !!recovery === isOfRecovered,
  );
  if (!selectedSteps.length && (isOfRecovered || !threats.length))
    throw new InputError(
      isOfRecovered ? 'Select a recovered step first.' : 'Select an observed step or a chain first.',
    );

  const signatureMatches = threats.map((threat) =>
    collectSignatureAlerts(snapshot, threat, period, command.type === 'verdict'),
  );
  const parts = [
    ...selectedSteps.map((step) => ({
      shown: snapshot.describeStep(step),
      alerts: snapshot.getBurstAlerts((step.recovery?.needed ?? step).burst),
    })),
    ...signatureMatches,
  ];
  const spared = signatureMatches.reduce((sum, part) => sum + part.spared, 0);
  const unchangedReason = findUnchangedReason(snapshot, command, {
    steps: selectedSteps,
    alerts: parts.map(({ alerts }) => alerts),
    spared,
    note,
  });
  if (unchangedReason) throw new UnchangedError(unchangedReason);
  const steps: StepMatch[] = [];
  for (const { shown, alerts } of parts) steps.push({ ...shown, rows: await anchors.fingerprint(alerts, checkpoint) });

  const describe = (step: Step): string =>
    `${quoteText(getThreatName(analysis, step))} ${describeStepEnds(analysis, step)}`;
  const names = [
    ...chains.map((chain) => quoteText(getItemTitle(snapshot, chain))),
    ...single.map(describe),
    ...signatureMatches.map(({ shown, count }) => `every ${quoteText(shown.threat)} (${formatCount(count, 'alert')})`),
  ];
  const what = names.length > 2 ? formatCount(names.length, 'item') : formatList(names);
  const except = spared ? `, except ${formatCount(spared, 'alert')} judged with a chain or step` : '';
  const entry = (action: JournalAction, verb: string) => ({ action, summary: `${verb}: ${what}${except}` });
  if (command.type === 'assign')
    return entry(
      { type: 'assign', owner: command.owner, steps },
      command.owner ? `Assigned to ${command.owner}` : 'Unassigned',
    );
  if (command.type !== 'verdict') return entry({ type: command.type, steps }, VERBS[command.type]);
  const chainsAtVerdict = chains.map((chain) => toChainAtVerdict(snapshot, chain));
  return entry(
    {
      type: 'verdict',
      verdict: command.verdict,
      steps,
      chains: chainsAtVerdict,
      seenUntil: analysis.bursts.period.end,
    },
    command.verdict ? VERDICTS[command.verdict] : 'Opened again',
  );
}

/** A signature's alerts as they are now. A verdict on them all spares those that were looked at more closely. */
function collectSignatureAlerts(snapshot: CaseSnapshot, threat: string, range: Period | undefined, isVerdict: boolean) {
  const { anchors, matcher, verdicts } = snapshot;
  const { bursts } = snapshot.folded;
  const period = range ?? bursts.period;
  const alerts: number[] = [];
  let count = 0;
  let spared = 0;
  for (const burst of matcher.findBurstsByThreat(threat)) {
    if (bursts.start[burst] > period.end || bursts.end[burst] < period.start) continue;
    for (const alert of anchors.getBurstAlerts(burst)) {
      if (isVerdict && verdicts.hasOwnVerdict(alert)) spared += anchors.getAlertWeight(alert);
      else {
        alerts.push(alert);
        count += anchors.getAlertWeight(alert);
      }
    }
  }
  if (!count && !spared) throwNoLongerInCase();
  return { shown: { threat, start: period.start, end: period.end }, alerts, count, spared };
}

function toChainAtVerdict(snapshot: CaseSnapshot, chain: Chain): ChainAtVerdict {
  const { title, score, nodes, edges } = buildInboxItem(snapshot, chain, true);
  const places = new Map(nodes.map(({ id }, i) => [id, i]));
  return {
    title,
    score,
    steps: nodes.map(({ threat, source, target, start, end, state, alerts }) => ({
      threat,
      source,
      target,
      start,
      end,
      state,
      alerts,
    })),
    edges: edges.map(({ from, to, reason }) => ({
      from: places.get(from) ?? NONE,
      to: places.get(to) ?? NONE,
      reason,
    })),
  };
}
