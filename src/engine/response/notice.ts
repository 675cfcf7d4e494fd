// What has been answered of a chain's NIS2 notice.
import type { Chain } from '../../analysis/rank';
import type { NoticeAnswers } from '../../model/nis2';
import { isAffirmed } from '../../model/response';
import { filterEntries, type StepMatch } from '../../model/triage';
import { toJudgement } from '../judgements/verdict-index';
import type { CaseSnapshot } from '../case-snapshot';
import { planResponse } from './measures';

/** Until an analyst says otherwise, they became aware when they first confirmed or escalated any of the chain. */
export function findNoticeAnswers(snapshot: CaseSnapshot, chain: Chain): NoticeAnswers {
  const touches = (steps: StepMatch[], bursts: Set<number>): boolean =>
    steps.some((match) => snapshot.matcher.findBursts(match).some((burst) => bursts.has(burst)));
  const all = new Set(chain.steps.map(({ burst }) => burst));
  const answers = filterEntries(snapshot.entries, 'notice').findLast(({ action }) => touches(action.steps, all));
  const { bursts: undismissed } = planResponse(snapshot, chain);
  const affirmed = filterEntries(snapshot.entries, 'verdict').find(
    (entry) => isAffirmed({ judgement: toJudgement(entry) }) && touches(entry.action.steps, undismissed),
  );
  return { ...answers?.action.answers, aware: answers?.action.answers.aware ?? affirmed?.at };
}
