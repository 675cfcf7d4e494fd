// Commands on chains, steps and signatures. Their entries name the alerts by fingerprint, and so outlive the analysis.
import { describeStepEnds, getThreatName } from '../../analysis/explain/phrases';
import type { Step } from '../../analysis/link/step';
import type { Chain } from '../../analysis/rank';
import { formatCount, formatList, quoteText } from '../../model/format';
import type { Checkpoint } from '../../model/task';
import type { Period } from '../../model/time';
import {
  CONFIRMING_VERDICTS,
  VERDICTS,
  type JournalAction,
  type StepMatch,
  type ChainAtVerdict,
} from '../../model/triage';
import { distinct } from '../../table/sets';
import type { CaseSnapshot } from '../case-snapshot';
import { explainLink, getItemTitle, orderLinks } from '../queries/items';
import { outlineStep } from '../queries/nodes';
import { throwNoLongerInCase, type CommandOnSubjects, type EntryContent } from './command';
import { findUnchangedReason } from './unchanged';
import { UnchangedError } from './unchanged-error';

const VERBS = {
  ungrey: 'Kept in view',
  detach: 'Detached',
  merge: 'Merged',
  split: 'Split the chain at',
  confirm: 'Confirmed the recovered step',
  reject: 'Rejected the recovered step',
};

export async function createEntryContentForSubjects(
  snapshot: CaseSnapshot,
  command: CommandOnSubjects,
  note: string,
  checkpoint: Checkpoint,
): Promise<EntryContent> {
  const { analysis, anchors } = snapshot;
  const { items = [], nodes = [], threats = [], period } = command.subjects;
  const chains = distinct(items.map((id) => snapshot.findItemById(id) ?? throwNoLongerInCase()));
  const singleSteps = nodes.map((id) => snapshot.findStepById(id) ?? throwNoLongerInCase());
  const isForRecovered = command.type === 'confirm' || command.type === 'reject';
  const selectedSteps = [...chains.flatMap((chain) => chain.steps), ...singleSteps].filter(
    ({ recovery }) => !!recovery === isForRecovered,
  );
  if (!selectedSteps.length && (isForRecovered || !threats.length))
    throw new UnchangedError(
      isForRecovered ? 'Select a recovered step first.' : 'Select an observed step or a chain first.',
    );

  const signatureMatches = threats.map((threat) =>
    collectSignatureAlerts(snapshot, threat, period, command.type === 'verdict'),
  );
  const isConfirming = command.type === 'verdict' && CONFIRMING_VERDICTS.some((verdict) => verdict === command.verdict);
  const sparedSteps = new Set(isConfirming ? chains.flatMap((chain) => listSparedSteps(snapshot, chain)) : []);
  const dismissed = [...sparedSteps].filter(({ burst }) => snapshot.getJudgement(burst)).length;
  const parts = [
    ...selectedSteps.map((step) => ({
      shown: snapshot.describeStep(step),
      // It stays in the entry without its alerts, since a verdict lists every step of its chain.
      alerts: sparedSteps.has(step) ? [] : snapshot.getBurstAlerts((step.recovery?.needed ?? step).burst),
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
    ...singleSteps.map(describe),
    ...signatureMatches.map(({ shown, count }) => `every ${quoteText(shown.threat)} (${formatCount(count, 'alert')})`),
  ];
  const subject = names.length > 2 ? formatCount(names.length, 'item') : formatList(names);
  const exceptions = [
    ...(spared ? [`${formatCount(spared, 'alert')} judged with a chain or step`] : []),
    ...(dismissed ? [`${formatCount(dismissed, 'step')} judged false or authorised`] : []),
  ];
  const except = exceptions.length ? `, except ${formatList(exceptions)}` : '';
  const createContent = (action: JournalAction, verb: string) => ({ action, summary: `${verb}: ${subject}${except}` });
  if (command.type === 'assign')
    return createContent(
      { type: 'assign', owner: command.owner, steps },
      command.owner ? `Assigned to ${command.owner}` : 'Unassigned',
    );
  if (command.type !== 'verdict') return createContent({ type: command.type, steps }, VERBS[command.type]);
  const chainsAtVerdict = chains.map((chain) => toChainAtVerdict(snapshot, chain));
  return createContent(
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

/**
 * What does not become an attack when its chain is confirmed: the steps that were judged harmless one by one, and the
 * routine work that an earlier confirmation brought in. If that is all of them, the analyst has changed their mind.
 */
function listSparedSteps({ anchors, feedback, verdicts }: CaseSnapshot, { steps }: Chain): Step[] {
  const observed = steps.filter(({ recovery }) => !recovery);
  const spared = observed.filter(
    ({ burst }) =>
      feedback.covered.has(burst) ||
      anchors.getBurstAlerts(burst).every((alert) => verdicts.isDismissedWithStep(alert)),
  );
  return spared.length < observed.length ? spared : [];
}

/** A signature's alerts as they are now. A verdict on them all spares those that were judged with their chain or step. */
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
  const { analysis } = snapshot;
  return {
    title: getItemTitle(snapshot, chain),
    score: chain.score,
    steps: chain.steps.map((step) => outlineStep(analysis, step)),
    edges: orderLinks(chain).map(({ link, from, to }) => ({ from, to, reason: explainLink(analysis, link) })),
  };
}
