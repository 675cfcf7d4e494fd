// What has been answered of a chain's NIS2 notice.
import type { Chain } from '../../analysis/rank';
import { NOTICE_FIELDS, type NoticeAnswers, type NoticeField } from '../../model/nis2';
import { isAffirmed } from '../../model/response';
import { filterEntries, type StepMatch } from '../../model/triage';
import { toJudgement } from '../judgements/verdict-index';
import type { CaseSnapshot } from '../case-snapshot';
import { planResponse } from './measures';

const touches = ({ matcher }: CaseSnapshot, steps: StepMatch[], bursts: ReadonlySet<number>): boolean =>
  steps.some((match) => matcher.findBursts(match).some((burst) => bursts.has(burst)));

/** The verdicts, also of earlier cases, that confirmed the incident which these bursts are part of. */
export const findConfirmations = ({ feedback }: CaseSnapshot, bursts: ReadonlySet<number>) =>
  feedback.confirmed.flatMap((incident) =>
    incident.bursts.some((burst) => bursts.has(burst)) ? incident.confirmations : [],
  );

const pickAnswers = (answers: NoticeAnswers, fields: NoticeField[]): NoticeAnswers =>
  Object.fromEntries(fields.map((field) => [field, answers[field]]));

/** Field by field, since merged copies and merged chains bring notices whose authors had not seen each other's. */
function findGivenAnswers(snapshot: CaseSnapshot, chain: Chain): NoticeAnswers {
  const bursts = new Set(chain.steps.map(({ burst }) => burst));
  const confirmations = findConfirmations(snapshot, bursts).map(({ id }) => id);
  let given: NoticeAnswers = {};
  for (const { action, incident = [] } of filterEntries(snapshot.entries, 'notice')) {
    if (!touches(snapshot, action.steps, bursts) && !incident.some((id) => confirmations.includes(id))) continue;
    const { answers, changed = NOTICE_FIELDS } = action;
    const missing = NOTICE_FIELDS.filter((field) => !(field in given) && answers[field] !== undefined);
    given = { ...given, ...pickAnswers(answers, [...changed, ...missing]) };
  }
  return given;
}

/** When any of the chain, or of the incident that it continues, was first confirmed or escalated. */
function findFirstConfirmationTime(snapshot: CaseSnapshot, chain: Chain): number | undefined {
  const { bursts: undismissed } = planResponse(snapshot, chain);
  const affirmed = filterEntries(snapshot.entries, 'verdict').filter(
    (entry) => isAffirmed({ judgement: toJudgement(entry) }) && touches(snapshot, entry.action.steps, undismissed),
  );
  const times = [...affirmed, ...findConfirmations(snapshot, undismissed)].map(({ at }) => at);
  return times.length ? Math.min(...times) : undefined;
}

/** Until an analyst says otherwise, they became aware with the first confirmation. */
export function findNoticeAnswers(snapshot: CaseSnapshot, chain: Chain): NoticeAnswers {
  const answers = findGivenAnswers(snapshot, chain);
  return { ...answers, aware: answers.aware ?? findFirstConfirmationTime(snapshot, chain) };
}

/** A time of awareness that the analyst left as it was proposed is no answer of theirs. */
export function describeNoticeChange(snapshot: CaseSnapshot, chain: Chain, entered: NoticeAnswers) {
  const shown = findNoticeAnswers(snapshot, chain);
  const changed = NOTICE_FIELDS.filter((field) => entered[field] !== shown[field]);
  return { answers: { ...findGivenAnswers(snapshot, chain), ...pickAnswers(entered, changed) }, changed };
}
