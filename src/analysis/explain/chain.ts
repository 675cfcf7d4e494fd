import { shortenNames } from '../../model/short-names';
import { plainTime, SECOND } from '../../model/time';
import { capitalised, counted, duration, listed, numeral, quoted, MOST_NAMED } from '../../model/words';
import { NONE } from '../../table/columns';
import { groupBy } from '../../table/groups';
import { best } from '../../table/order';
import { distinct } from '../../table/sets';
import type { Analysis } from '../analyse';
import { CHAIN_GROUPS, describeChain } from '../evidence/chain';
import { weigh } from '../evidence/features';
import { withoutRoutine } from '../link/forest';
import type { Step } from '../link/step';
import type { Chain } from '../rank';
import { findVictim, rankByGravity } from './gravity';
import { endsPhrase, kindPhrase } from './phrases';
import type { Reason } from './reason';

/** Where the chain begins, and its gravest well-supported step after that: the latest of equals. */
function findLandmarks(analysis: Analysis, { steps }: Chain): [first: Step, climax: Step] {
  const observed = steps.filter(({ recovery }) => !recovery);
  const opening = observed.filter(({ start }) => start <= observed[0].end);
  const first = opening.find(({ classification }) => classification.tactic) ?? observed[0];
  const others = observed.filter((step) => step !== first).reverse();
  return [first, best(others, rankByGravity(analysis, steps)) ?? first];
}

export function titleOf(analysis: Analysis, whole: Chain): string {
  const chain = withoutRoutine(whole);
  if (chain.steps[0].isRoutine) {
    const actors = distinct(chain.steps.map(({ actor }) => actor));
    return `Compromised and still active: ${listed(actors.map((actor) => analysis.directory.name(actor)))}`;
  }
  const [first, climax] = findLandmarks(analysis, chain);
  const nameVictim = (step: Step): string => analysis.directory.name(findVictim(analysis, step));
  const shorten = shortenNames(chain.steps.map(nameVictim));
  /** Where many are hit alike, the opening only counts them, and the climax names its gravest. */
  function phrase(step: Step): string {
    const what = kindPhrase(analysis, step);
    const alike = chain.steps.filter((other) => !other.recovery && kindPhrase(analysis, other) === what);
    const victims = distinct(alike.map((other) => findVictim(analysis, other))).length;
    const name = shorten(nameVictim(step));
    if (victims <= 2) return `${what} on ${name}`;
    return `${what} on ${step === climax ? `${name} and ${numeral(victims - 1)} more` : counted(victims, 'target')}`;
  }
  const isOneKind = kindPhrase(analysis, first) === kindPhrase(analysis, climax);
  return capitalised(isOneKind ? phrase(climax) : `${phrase(first)}, then ${phrase(climax)}`);
}

/** Empty unless the chain goes on from earlier cases. */
function describeContinuation(
  { bursts, marks }: Analysis,
  { steps, earlier }: Chain,
  what: (step: Step) => string,
): string {
  const compromise = marks.get(steps[0].burst)?.find((reason) => reason.code === 'compromised');
  if (compromise && compromise.since < bursts.period.start)
    return `It continues the confirmed incident ${quoted(compromise.incident)}, which has held ${compromise.name} since ${plainTime(compromise.since)}.`;
  const first = earlier?.steps.at(0);
  if (!earlier || !first) return '';
  return `It continues ${counted(earlier.steps.length, 'step')} of earlier cases, which began at ${plainTime(first.start)} with ${what(first)}.`;
}

export function accountOf(analysis: Analysis, chain: Chain): string {
  const told = withoutRoutine(chain);
  const routine = chain.steps.length - told.steps.length;
  const account = tellSteps(analysis, told);
  return routine
    ? `${account} Its compromised hosts and accounts also take ${counted(routine, 'step')} that would otherwise be greyed.`
    : account;
}

function tellSteps(analysis: Analysis, chain: Chain): string {
  const { directory } = analysis;
  const { steps } = chain;
  const [first, climax] = findLandmarks(analysis, chain);
  const what = (step: Step): string => `${kindPhrase(analysis, step)} ${endsPhrase(analysis, step)}`;
  const continuation = describeContinuation(analysis, chain, what);
  if (steps.length === 1)
    return `${capitalised(what(first))}, at ${plainTime(first.start)}. ${continuation || 'Nothing links it to another alert.'}`;

  const between = steps.filter((step) => step !== first && step !== climax && !step.recovery);
  const kinds = distinct(
    between.filter(({ classification }) => classification.tactic).map((step) => kindPhrase(analysis, step)),
  );
  const busiest = [...groupBy(between, (step) => findVictim(analysis, step))].sort(
    ([, a], [, b]) => b.length - a.length,
  );
  const devices = busiest.map(([device]) => directory.name(device));
  const missed = steps
    .filter(({ recovery }) => recovery)
    .map((step) => (step.source === NONE ? what(step) : `the hop ${endsPhrase(analysis, step)}`));
  const { type } = directory.facts(climax.target);
  const elapsed = climax.start - first.start;
  return [
    continuation,
    `${continuation ? 'Here it' : 'It'} starts at ${plainTime(first.start)} with ${what(first)}.`,
    between.length > 0 &&
      `It takes in ${kinds.length ? listed(kinds, MOST_NAMED) : counted(between.length, 'further step')} on ${listed(devices, MOST_NAMED)}.`,
    missed.length > 0 && `No alert shows ${listed(missed)}, which ${missed.length > 1 ? 'are' : 'is'} inferred.`,
    `${elapsed >= SECOND ? `After ${duration(elapsed)} it` : 'It also'} reaches ${what(climax)}${type ? ` (${type})` : ''}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

export function explainScore(analysis: Analysis, chain: Chain): Reason[] {
  const x = describeChain(analysis, chain);
  const sum = (from: number, to?: number): number => weigh(analysis.weights.chain, x, from, to);
  const { steps: first, breadth, links, stakes } = CHAIN_GROUPS;
  const parts: Reason[] = [
    { code: 'scorePart', part: 'steps', weight: sum(first, breadth) },
    { code: 'scorePart', part: 'breadth', weight: sum(breadth, links) },
    { code: 'scorePart', part: 'links', weight: sum(links, stakes) },
    { code: 'scorePart', part: 'stakes', weight: sum(stakes) },
    { code: 'scorePart', part: 'chance', weight: sum(0, first) },
    ...(chain.adjustment ? [chain.adjustment] : []),
  ];
  return [...parts.filter(({ weight }) => weight !== 0), { code: 'score', score: chain.score }];
}
