import { suggestLogToCheck } from '../../catalog/logs-to-check';
import type { Hypothesis, DetectorSupport } from '../../model/chain';
import { NONE } from '../../table/columns';
import { getOrCreate, memoize } from '../../table/groups';
import type { Analysis } from '../analyse';
import { ESTABLISHED_FROM } from '../constants';
import { BURST_FEATURES, computeBurstFeatures, splitEvidence } from '../evidence/burst';
import { createFeatureVector } from '../evidence/features';
import { GREY } from '../grey';
import { GREY_REASONS } from '../grey-reasons';
import type { AppliedRule } from '../input';
import type { Recovery, Step } from '../link/step';
import { getCellIndex, findJudgingCell } from '../matrix';
import { explainCell } from './cell';
import { describeStepEnds, getThreatName } from './phrases';
import type { Reason } from './reason';

const getGreyReason = (analysis: Analysis, burst: number): Reason => ({
  code: GREY_REASONS[analysis.greyReasons[burst]],
});

/** Reused, since a typed array is slow to allocate and a report explains every burst. */
const features = createFeatureVector(BURST_FEATURES);

const indexRules = memoize((rules: AppliedRule[]) => {
  const byBurst = new Map<number, AppliedRule[]>();
  for (const rule of rules) for (const burst of rule.bursts) getOrCreate(byBurst, burst, () => []).push(rule);
  return byBurst;
});

/** The rules that grey a burst. */
export const findGreyingRules = ({ rules, greyReasons }: Analysis, burst: number): AppliedRule[] =>
  greyReasons[burst] === GREY.known ? (indexRules(rules).get(burst) ?? []) : [];

const explainRules = (analysis: Analysis, burst: number): Reason[] =>
  findGreyingRules(analysis, burst).map(({ rule, note }) => ({ code: 'rule', rule, note }));

function explainHistory({ baseline }: Analysis, burst: number): Reason[] {
  const history = baseline.getHistory(burst);
  const { occasions, actorOccasions, otherOccasions, peers, watchedDays, isLocal } = history;
  const quietDays = history.isNew ? history.quietDays : 0;
  // JavaScript engines differ in the last bit of `exp`, and a whole ratio must read the same in all of them.
  const times = Math.floor(Math.exp(baseline.computeSurge(burst)) + 1e-9);
  const reasons: Reason[] = [];
  if (occasions)
    reasons.push({ code: 'repeats', occasions, isLocal, isScheduled: history.scheduled >= ESTABLISHED_FROM });
  if (quietDays) reasons.push({ code: 'afterQuiet', days: quietDays });
  if (actorOccasions) reasons.push({ code: 'actorRepeats', occasions: actorOccasions });
  if (history.isNewForActor && !quietDays) reasons.push({ code: 'afterQuiet', days: history.actorQuietDays });
  if (otherOccasions) reasons.push({ code: 'othersRepeat', occasions: otherOccasions });
  if (peers) reasons.push({ code: 'peers', count: peers });
  if (!occasions) reasons.push({ code: 'firstTime', isLocal });
  if (history.otherAttempts) reasons.push({ code: 'otherAttempts', count: history.otherAttempts });
  if (times > ESTABLISHED_FROM) reasons.push({ code: 'surge', times });
  if (history.isShort) reasons.push({ code: 'littleHistory', days: watchedDays });
  return reasons;
}

/** Why a burst is greyed or not, then its history, its cell and its kind, each with what it weighs. */
export function explainBurst(analysis: Analysis, burst: number): Reason[] {
  const evidence = splitEvidence(analysis, computeBurstFeatures(analysis, burst, features));
  const explainWeight = (part: keyof typeof evidence): Reason[] =>
    evidence[part] ? [{ code: 'evidence', part, weight: evidence[part] }] : [];
  const lowered = analysis.lowered?.get(burst);
  return [
    getGreyReason(analysis, burst),
    ...explainRules(analysis, burst),
    ...(analysis.marks.get(burst) ?? []),
    ...(lowered ? [lowered] : []),
    ...explainHistory(analysis, burst),
    ...explainWeight('baseline'),
    ...explainCell(analysis, findJudgingCell(analysis, burst)),
    ...explainWeight('matrix'),
    { code: 'classified', classification: analysis.classifications[analysis.bursts.threat[burst]] },
    ...explainWeight('kind'),
  ];
}

/** Only what decided that a burst is greyed. A report may hold a million of them. */
export function explainGreying(analysis: Analysis, burst: number): Reason[] {
  const reason = getGreyReason(analysis, burst);
  if (reason.code === 'known') return [reason, ...explainRules(analysis, burst)];
  const details =
    reason.code === 'habitual'
      ? explainHistory(analysis, burst)
      : explainCell(analysis, findJudgingCell(analysis, burst));
  return [reason, ...details.slice(0, 2)];
}

export function describeHypothesis(
  analysis: Analysis,
  step: Step,
  { confidence, runnerUp, confirmedBy }: Recovery,
): Hypothesis {
  const { matrix, directory } = analysis;
  const log = suggestLogToCheck(step.classification, matrix.columns[matrix.columnByDevice[step.target]].platform);
  const traffic = step.source === NONE ? '' : `, and firewall or flow records ${describeStepEnds(analysis, step)}`;
  return {
    confidence: Number(confidence.toFixed(2)),
    runnerUp:
      runnerUp &&
      `${getThreatName(analysis, runnerUp)} ${describeStepEnds(analysis, { source: runnerUp.source, target: step.target })}`,
    check: `On ${directory.name(step.target)}: ${log}${traffic}.`,
    confirmedBy,
  };
}

export function explainRecovery(
  analysis: Analysis,
  step: Step,
  recovery: Recovery,
  support: DetectorSupport[] = [],
): Reason[] {
  const { source, target, threat, start, end } = step;
  const { confidence, runnerUp, check, confirmedBy } = describeHypothesis(analysis, step, recovery);
  const needed = getThreatName(analysis, recovery.needed);
  const reasons: Reason[] = [{ code: 'missed', target, needed, isHop: source !== NONE }];
  for (const found of support) reasons.push({ code: 'support', ...found });
  if (confirmedBy !== undefined) reasons.push({ code: 'confirmed', by: confirmedBy });
  reasons.push({ code: 'window', start, end, confidence });
  if (source !== NONE) reasons.push({ code: 'held', source });
  reasons.push(...recovery.reasons);
  if (threat === NONE) reasons.push({ code: 'unnamed' });
  else reasons.push(...explainCell(analysis, getCellIndex(analysis.matrix, threat, target)).slice(0, 2));
  return [...reasons, { code: 'runnerUp', step: runnerUp }, { code: 'check', log: check }];
}
