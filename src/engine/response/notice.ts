// What has been answered of a chain's NIS2 notice.
import type { Chain } from '../../analysis/rank';
import type { NoticeAnswers } from '../../model/nis2';
import { isAffirmed } from '../../model/response';
import { entriesOf, type Match } from '../../model/triage';
import { judgementIn } from '../judgements/verdicts';
import type { Picture } from '../picture';
import { planResponse } from './measures';

/** Until an analyst says otherwise, they became aware when they first confirmed or escalated any of the chain. */
export function findNotice(picture: Picture, chain: Chain): NoticeAnswers {
  const touches = (steps: Match[], bursts: Set<number>): boolean =>
    steps.some((match) => picture.matcher.burstsOf(match).some((burst) => bursts.has(burst)));
  const all = new Set(chain.steps.map(({ burst }) => burst));
  const answers = entriesOf(picture.entries, 'notice').findLast(({ action }) => touches(action.steps, all));
  const { bursts: standing } = planResponse(picture, chain);
  const affirmed = entriesOf(picture.entries, 'verdict').find(
    (entry) => isAffirmed({ judgement: judgementIn(entry) }) && touches(entry.action.steps, standing),
  );
  return { ...answers?.action.answers, aware: answers?.action.answers.aware ?? affirmed?.at };
}
