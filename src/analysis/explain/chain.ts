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
import { formatKindList, toKindNoun } from './kind-nouns';
import { describeStepEnds, describeStepKind, getThreatName } from './phrases';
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
  function describePlace(step: Step): string {
    const what = describeStepKind(analysis, step);
    const alike = chain.steps.filter((other) => !other.recovery && describeStepKind(analysis, other) === what);
    const victims = distinct(alike.map((other) => findVictim(analysis, other))).length;
    const name = shorten(nameVictim(step));
    // A device that floods an outsider is not the one that is flooded.
    const isSender = findVictim(analysis, step) === step.source && step.source !== step.target && !isCallOut(step);
    const opening = isSender ? 'from' : 'on';
    if (victims <= 2) return `${opening} ${name}`;
    if (step !== gravest) return `${opening} ${formatCount(victims, isSender ? 'device' : 'target')}`;
    return `${opening} ${name} and ${formatNumber(victims - 1)} more`;
  }
  const [firstKind, gravestKind] = [first, gravest].map((step) => describeStepKind(analysis, step));
  const [firstPlace, gravestPlace] = [first, gravest].map(describePlace);
  const outcome = `${gravestKind} ${gravestPlace}`;
  if (firstKind === gravestKind) return capitalise(outcome);
  return capitalise(`${firstKind}${firstPlace === gravestPlace ? '' : ` ${firstPlace}`}, then ${outcome}`);
}

/** Its signature says more than the kind of a step that is only odd or routine. */
const describeWhat = (analysis: Analysis, step: Step): string =>
  step.classification.tactic ? toKindNoun(analysis, step) : quoteText(getThreatName(analysis, step));

const describeStep = (analysis: Analysis, step: Step, nameDevice?: (device: number) => string): string =>
  `${describeWhat(analysis, step)} ${describeStepEnds(analysis, step, nameDevice)}`;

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

  const ends = distinct(steps.flatMap(({ source, target }) => (source === NONE ? target : [source, target])));
  const shorten = shortenNames(ends.map((device) => directory.name(device)));
  const nameDevice = (device: number): string => shorten(directory.name(device));
  const describe = (step: Step): string => describeStep(analysis, step, nameDevice);

  const between = steps.filter((step) => step !== first && step !== gravest && !step.recovery);
  const missed = steps
    .filter(({ recovery }) => recovery)
    .map((step) => (step.source === NONE ? describe(step) : `the hop ${describeStepEnds(analysis, step, nameDevice)}`));
  function describeDelay({ start }: Step): string {
    return start - first.start >= SECOND
      ? `${formatDuration(start - first.start)} after the start`
      : 'at the same time';
  }
  function describeOutcome(): string {
    const when = describeDelay(gravest);
    if (describe(gravest) === describe(first)) {
      const repeats = steps.filter((step) => step !== first && !step.recovery && describe(step) === describe(first));
      const howOften = repeats.length > 1 ? `${formatNumber(repeats.length)} more times, the last` : 'again';
      return `The opening step comes ${howOften} ${describeDelay(repeats.at(-1) ?? gravest)}.`;
    }
    const { type } = directory.facts(gravest.target);
    const outcome = `${describe(gravest)}${type ? ` (${type})` : ''}`;
    return between.length ? `The gravest later step, ${when}, is ${outcome}.` : `Then, ${when}, there is ${outcome}.`;
  }
  return [
    continuation,
    `${continuation ? 'Here it' : 'It'} starts at ${formatUtcTime(first.start)} with ${describe(first)}.`,
    between.length > 0 && describeCourse(analysis, first, between, nameDevice),
    gravest !== first && describeOutcome(),
    missed.length > 0 && `No alert shows ${formatList(missed)}, which ${missed.length > 1 ? 'are' : 'is'} inferred.`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** The kinds that these steps add to the first, and their victims, the busiest first. */
function describeCourse(
  analysis: Analysis,
  first: Step,
  steps: Step[],
  nameDevice: (device: number) => string,
): string {
  const attacks = steps.filter(({ classification: { tactic, kind } }) => tactic && kind !== first.classification.kind);
  const what = attacks.length
    ? formatKindList(analysis, attacks, MAX_NAMED_ITEMS)
    : formatCount(steps.length, 'further step');
  const busiest = [...groupBy(steps, (step) => findVictim(analysis, step))].sort(([, a], [, b]) => b.length - a.length);
  const victims = busiest.map(([device]) => nameDevice(device));
  return `It goes on with ${what}, involving ${formatList(victims, MAX_NAMED_ITEMS)}.`;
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
