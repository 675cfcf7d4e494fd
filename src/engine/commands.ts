// What the analyst does to what is on the screen, turned into journal entries that outlive it.
import { endsPhrase, threatName } from '../analysis/explain/phrases';
import type { Step } from '../analysis/link/step';
import type { Chain } from '../analysis/rank';
import { KINDS, type KindId } from '../catalog/kinds';
import { InputError } from '../model/errors';
import { deviceName, type Device } from '../model/inventory';
import type { GivenCell } from '../model/matrix';
import type { Checkpoint } from '../model/task';
import type { Period } from '../model/time';
import {
  describeRule,
  undoneIn,
  VERDICTS,
  type Action,
  type Entry,
  type Match,
  type Snapshot,
  type Verdict,
} from '../model/triage';
import type { TwinEdit } from '../model/twin';
import { counted, listed, quoted } from '../model/words';
import { NONE } from '../table/columns';
import { distinct } from '../table/sets';
import { describeMemoryCommand, type MemoryCommand } from './memory/commands';
import { describeSettlement, type SettleCommand } from './merge/settle';
import type { Picture } from './picture';
import { describeResponseCommand, type ResponseCommand } from './response/entries';
import { describeRuleEntry, findRule, type RuleDraft } from './rules/draft';
import { Unchanged, whyUnchanged } from './unchanged';
import { storyOf, titleIn } from './views';

/** Chains and lone alerts, single nodes, and every node of a signature, by id or name. */
export interface Subjects {
  stories?: string[];
  nodes?: string[];
  threats?: string[];
  /** The time range on screen, to which the signatures are held. */
  period?: Period;
}

export type Command =
  | { type: 'verdict'; verdict: Verdict | null; subjects: Subjects }
  | { type: 'assign'; owner: string; subjects: Subjects }
  | { type: 'ungrey' | 'detach' | 'merge' | 'split' | 'confirm' | 'reject'; subjects: Subjects }
  | { type: 'rule'; draft: RuleDraft }
  | { type: 'remove-rule'; replaces: string }
  | { type: 'cell'; cell: GivenCell }
  | { type: 'correct'; threat: string; kind: KindId }
  | { type: 'device'; device: Device; before?: Device }
  | ResponseCommand
  | MemoryCommand
  | SettleCommand
  | { type: 'twin'; name: string; edit: TwinEdit }
  | { type: 'undo'; entry: string };

export type CommandOnSubjects = Extract<Command, { subjects: Subjects }>;

const VERBS = {
  ungrey: 'Kept in view',
  detach: 'Detached',
  merge: 'Merged',
  split: 'Split the chain at',
  confirm: 'Confirmed the recovered step',
  reject: 'Rejected the recovered step',
};

const gone = (): never => {
  throw new InputError('That is no longer in the case.');
};

type Described = Pick<Entry, 'action' | 'summary'>;

/** Throws if the command would change nothing, so that the history holds only what happened. */
export async function entryFor(
  picture: Picture,
  command: Command,
  note: string,
  checkpoint: Checkpoint,
): Promise<Described> {
  switch (command.type) {
    case 'rule':
      return describeRuleEntry(picture, command.draft, note);
    case 'remove-rule': {
      const { rule } = findRule(picture, command.replaces).action;
      return { action: command, summary: `Removed the rule: ${describeRule(rule)}` };
    }
    case 'settle':
      return describeSettlement(picture, command, checkpoint);
    case 'cell':
      return {
        action: command,
        summary: `Set ${quoted(command.cell.threat)} to ${command.cell.level} on ${command.cell.device}`,
      };
    case 'correct':
      return { action: command, summary: `Read ${quoted(command.threat)} as “${KINDS[command.kind].name}”` };
    case 'device':
      return { action: command, summary: `Edited the device ${deviceName(command.device)}` };
    case 'contain':
    case 'notice':
      return describeResponseCommand(picture, command, checkpoint);
    case 'forget':
    case 'clear':
      return describeMemoryCommand(picture, command);
    case 'twin':
      return (await import('./detection/twin-edits')).describeTwinEdit(picture, command.name, command.edit);
    case 'undo': {
      const { journal } = picture.document;
      const { summary } = journal.find(({ id }) => id === command.entry) ?? gone();
      if (undoneIn(journal).has(command.entry)) throw new Unchanged('That has already been undone.');
      return { action: command, summary: `Undid: ${summary}` };
    }
    default:
      return onSubjects(picture, command, note, checkpoint);
  }
}

async function onSubjects(
  picture: Picture,
  command: CommandOnSubjects,
  note: string,
  checkpoint: Checkpoint,
): Promise<Described> {
  const { analysis, anchors } = picture;
  const { stories = [], nodes = [], threats = [], period } = command.subjects;
  const chains = distinct(stories.map((id) => picture.storyCalled(id) ?? gone()));
  const single = nodes.map((id) => picture.stepCalled(id) ?? gone());
  const isOfRecovered = command.type === 'confirm' || command.type === 'reject';
  const meant = [...chains.flatMap((chain) => chain.steps), ...single].filter(
    ({ recovery }) => !!recovery === isOfRecovered,
  );
  if (!meant.length && (isOfRecovered || !threats.length))
    throw new InputError(
      isOfRecovered ? 'Select a recovered step first.' : 'Select an observed step or a chain first.',
    );

  const sweeps = threats.map((threat) => sweep(picture, threat, period, command.type === 'verdict'));
  const parts = [
    ...meant.map((step) => ({
      shown: picture.describe(step),
      alerts: picture.alertsOf((step.recovery?.needed ?? step).burst),
    })),
    ...sweeps,
  ];
  const spared = sweeps.reduce((sum, part) => sum + part.spared, 0);
  const objection = whyUnchanged(picture, command, {
    steps: meant,
    alerts: parts.map(({ alerts }) => alerts),
    spared,
    note,
  });
  if (objection) throw new Unchanged(objection);
  const steps: Match[] = [];
  for (const { shown, alerts } of parts) steps.push({ ...shown, rows: await anchors.fingerprint(alerts, checkpoint) });

  const describe = (step: Step): string => `${quoted(threatName(analysis, step))} ${endsPhrase(analysis, step)}`;
  const names = [
    ...chains.map((chain) => quoted(titleIn(picture, chain))),
    ...single.map(describe),
    ...sweeps.map(({ shown, count }) => `every ${quoted(shown.threat)} (${counted(count, 'alert')})`),
  ];
  const what = names.length > 2 ? counted(names.length, 'item') : listed(names);
  const except = spared ? `, except ${counted(spared, 'alert')} judged with a chain or step` : '';
  const entry = (action: Action, verb: string) => ({ action, summary: `${verb}: ${what}${except}` });
  if (command.type === 'assign')
    return entry(
      { type: 'assign', owner: command.owner, steps },
      command.owner ? `Assigned to ${command.owner}` : 'Unassigned',
    );
  if (command.type !== 'verdict') return entry({ type: command.type, steps }, VERBS[command.type]);
  const snapshots = chains.map((chain) => snapshotOf(picture, chain));
  return entry(
    { type: 'verdict', verdict: command.verdict, steps, chains: snapshots, seenUntil: analysis.bursts.period.end },
    command.verdict ? VERDICTS[command.verdict] : 'Opened again',
  );
}

/** A signature's alerts as they are now. A verdict on them all spares those that were looked at more closely. */
function sweep(picture: Picture, threat: string, range: Period | undefined, isVerdict: boolean) {
  const { anchors, matcher, verdicts } = picture;
  const { bursts } = picture.folded;
  const period = range ?? bursts.period;
  const alerts: number[] = [];
  let count = 0;
  let spared = 0;
  for (const burst of matcher.burstsOfThreat(threat)) {
    if (bursts.start[burst] > period.end || bursts.end[burst] < period.start) continue;
    for (const alert of anchors.alertsIn(burst)) {
      if (isVerdict && verdicts.hasOwnVerdict(alert)) spared += anchors.weightOf(alert);
      else {
        alerts.push(alert);
        count += anchors.weightOf(alert);
      }
    }
  }
  if (!count && !spared) gone();
  return { shown: { threat, start: period.start, end: period.end }, alerts, count, spared };
}

function snapshotOf(picture: Picture, chain: Chain): Snapshot {
  const { title, score, nodes, edges } = storyOf(picture, chain, true);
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
