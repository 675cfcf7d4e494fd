import { shortenNames } from '../../model/short-names';
import { formatUtcTime, SECOND } from '../../model/time';
import {
  capitalise,
  formatCount,
  formatDuration,
  formatList,
  formatNumber,
  quoteText,
  MAX_NAMED_ITEMS,
} from '../../model/format';
import { NONE } from '../../table/columns';
import { groupBy } from '../../table/groups';
import { maxBy } from '../../table/order';
import { distinct } from '../../table/sets';
import type { Analysis } from '../analyse';
import { CHAIN_FEATURE_GROUPS, computeChainFeatures } from '../evidence/chain';
import { computeWeightedSum } from '../evidence/features';
import { dropRoutineSteps } from '../link/forest';
import type { Step } from '../link/step';
import type { Chain } from '../rank';
import { findVictim, createGravityRanker, isCallOut } from './gravity';
import { describeStepEnds, describeStepKind } from './phrases';
import type { Reason } from './reason';

/** Where the chain begins, and its gravest well-supported step after that: the latest of equals. */
function findKeySteps(analysis: Analysis, { steps }: Chain): { first: Step; gravest: Step } {
  const observed = steps.filter(({ recovery }) => !recovery);
  const opening = observed.filter(({ start }) => start <= observed[0].end);
  const first = opening.find(({ classification }) => classification.tactic) ?? observed[0];
  const others = observed.filter((step) => step !== first).reverse();
  return { first, gravest: maxBy(others, createGravityRanker(analysis, steps)) ?? first };
}

export function formatChainTitle(analysis: Analysis, whole: Chain): string {
  const chain = dropRoutineSteps(whole);
  if (chain.steps[0].isRoutine) {
    const actors = distinct(chain.steps.map(({ actor }) => actor));
    return `Compromised and still active: ${formatList(actors.map((actor) => analysis.directory.name(actor)))}`;
  }
  const { first, gravest } = findKeySteps(analysis, chain);
  const nameVictim = (step: Step): string => analysis.directory.name(findVictim(analysis, step));
  const shorten = shortenNames(chain.steps.map(nameVictim));
  /** Where many are hit alike, the first step only counts them, and the gravest step names one. */
  function describeKeyStep(step: Step): string {
    const what = describeStepKind(analysis, step);
    const alike = chain.steps.filter((other) => !other.recovery && describeStepKind(analysis, other) === what);
    const victims = distinct(alike.map((other) => findVictim(analysis, other))).length;
    const name = shorten(nameVictim(step));
    // A device that floods an outsider is not the one that is flooded.
    const isSender = findVictim(analysis, step) === step.source && step.source !== step.target && !isCallOut(step);
    const opening = `${what} ${isSender ? 'from' : 'on'}`;
    if (victims <= 2) return `${opening} ${name}`;
    if (step !== gravest) return `${opening} ${formatCount(victims, isSender ? 'device' : 'target')}`;
    return `${opening} ${name} and ${formatNumber(victims - 1)} more`;
  }
  const isOneKind = describeStepKind(analysis, first) === describeStepKind(analysis, gravest);
  return capitalise(
    isOneKind ? describeKeyStep(gravest) : `${describeKeyStep(first)}, then ${describeKeyStep(gravest)}`,
  );
}

const describeStep = (analysis: Analysis, step: Step): string =>
  `${describeStepKind(analysis, step)} ${describeStepEnds(analysis, step)}`;

/** Empty unless the chain goes on from earlier cases. */
function describeContinuation(analysis: Analysis, { steps, earlier }: Chain): string {
  const compromise = analysis.marks.get(steps[0].burst)?.find((reason) => reason.code === 'compromised');
  if (compromise && compromise.since < analysis.bursts.period.start)
    return `It continues the confirmed incident ${quoteText(compromise.incident)}, which has held ${compromise.name} since ${formatUtcTime(compromise.since)}.`;
  const first = earlier?.steps.at(0);
  if (!earlier || !first) return '';
  return `It continues ${formatCount(earlier.steps.length, 'step')} of earlier cases, which began at ${formatUtcTime(first.start)} with ${describeStep(analysis, first)}.`;
}

export function summariseChain(analysis: Analysis, chain: Chain): string {
  const notable = dropRoutineSteps(chain);
  const routine = chain.steps.length - notable.steps.length;
  const summary = summariseSteps(analysis, notable);
  return routine
    ? `${summary} Its compromised hosts and accounts also take ${formatCount(routine, 'step')} that would otherwise be greyed.`
    : summary;
}

function summariseSteps(analysis: Analysis, chain: Chain): string {
  const { directory } = analysis;
  const { steps } = chain;
  const { first, gravest } = findKeySteps(analysis, chain);
  const continuation = describeContinuation(analysis, chain);
  if (steps.length === 1)
    return `${capitalise(describeStep(analysis, first))}, at ${formatUtcTime(first.start)}. ${continuation || 'Nothing links it to another alert.'}`;

  const between = steps.filter((step) => step !== first && step !== gravest && !step.recovery);
  const kinds = distinct(
    between.filter(({ classification }) => classification.tactic).map((step) => describeStepKind(analysis, step)),
  );
  const busiest = [...groupBy(between, (step) => findVictim(analysis, step))].sort(
    ([, a], [, b]) => b.length - a.length,
  );
  const devices = busiest.map(([device]) => directory.name(device));
  const missed = steps
    .filter(({ recovery }) => recovery)
    .map((step) =>
      step.source === NONE ? describeStep(analysis, step) : `the hop ${describeStepEnds(analysis, step)}`,
    );
  const { type } = directory.facts(gravest.target);
  const elapsed = gravest.start - first.start;
  return [
    continuation,
    `${continuation ? 'Here it' : 'It'} starts at ${formatUtcTime(first.start)} with ${describeStep(analysis, first)}.`,
    between.length > 0 &&
      `It goes on with ${kinds.length ? formatList(kinds, MAX_NAMED_ITEMS) : formatCount(between.length, 'further step')}, involving ${formatList(devices.map(shortenNames(devices)), MAX_NAMED_ITEMS)}.`,
    missed.length > 0 && `No alert shows ${formatList(missed)}, which ${missed.length > 1 ? 'are' : 'is'} inferred.`,
    `${elapsed >= SECOND ? `Then, ${formatDuration(elapsed)} after the start,` : 'At the same time'} comes ${describeStep(analysis, gravest)}${type ? ` (${type})` : ''}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

export function explainScore(analysis: Analysis, chain: Chain): Reason[] {
  const features = computeChainFeatures(analysis, chain);
  const sum = (from: number, to?: number): number => computeWeightedSum(analysis.weights.chain, features, from, to);
  const { steps, breadth, links, stakes } = CHAIN_FEATURE_GROUPS;
  const parts: Reason[] = [
    { code: 'scorePart', part: 'steps', weight: sum(steps, breadth) },
    { code: 'scorePart', part: 'breadth', weight: sum(breadth, links) },
    { code: 'scorePart', part: 'links', weight: sum(links, stakes) },
    { code: 'scorePart', part: 'stakes', weight: sum(stakes) },
    { code: 'scorePart', part: 'chance', weight: sum(0, steps) },
    ...(chain.adjustment ? [chain.adjustment] : []),
  ];
  return [...parts.filter(({ weight }) => weight !== 0), { code: 'score', score: chain.score }];
}
