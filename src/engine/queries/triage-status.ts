import type { TriageStatus } from '../../model/chain';
import type { JournalEntry, JournalEntryOfType } from '../../model/triage';
import { maxBy } from '../../table/order';
import type { CaseSnapshot } from '../case-snapshot';
import { toJudgement } from '../judgements/verdict-index';

type VerdictEntry = JournalEntryOfType<'verdict'>;

/** The newest of the entries that `findEntry` gives for these bursts. */
function findNewestEntry<T extends JournalEntry>(
  bursts: readonly number[],
  findEntry: (burst: number) => T | undefined,
): T | undefined {
  return maxBy(
    bursts.map(findEntry).filter((entry) => entry !== undefined),
    ({ at }) => at,
  );
}

/** A chain is closed while every alert has a verdict. It reopens when it gains one that no verdict was about. */
export function computeTriageStatus(snapshot: CaseSnapshot, members: readonly number[]): TriageStatus {
  const { verdicts, feedback } = snapshot;
  const uncovered = members.filter((burst) => !feedback.covered.has(burst));
  const bursts = uncovered.length ? uncovered : members;
  const owner = findNewestEntry(bursts, (burst) => snapshot.getAssignment(burst))?.action.owner || undefined;
  const findNewestVerdict = (isWanted: (action: VerdictEntry['action']) => boolean) =>
    findNewestEntry(bursts, (burst) => {
      const entry = verdicts.getLatestForBurst(burst)?.entry;
      return entry && isWanted(entry.action) ? entry : undefined;
    });

  // A verdict on one step of an open chain has not closed it, so there is nothing to reopen.
  const onWholeChain = findNewestVerdict(({ chains }) => chains.length > 0);
  const wasClosed = bursts.every((burst) => verdicts.countJudgedAlerts(burst) > 0);
  const latest = onWholeChain ?? (wasClosed ? findNewestVerdict(() => true) : undefined);
  const judgement = latest && toJudgement(latest);
  if (bursts.every((burst) => verdicts.isClosed(burst))) {
    const escalation = findNewestVerdict(({ verdict }) => verdict === 'escalated');
    return escalation
      ? { status: 'escalated', judgement: toJudgement(escalation), owner }
      : { status: 'closed', judgement, owner };
  }
  const newAlerts = bursts.reduce((sum, burst) => sum + verdicts.countNewAlerts(burst), 0);
  return judgement && newAlerts ? { status: 'reopened', newAlerts, judgement, owner } : { status: 'open', owner };
}
