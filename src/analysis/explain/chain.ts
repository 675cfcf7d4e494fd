import { SEVERITIES } from '../../model/alerts';
import { plainTime, SECOND } from '../../model/time';
import { capitalised, counted, duration, listed } from '../../model/words';
import { NONE } from '../../table/columns';
import { groupBy } from '../../table/groups';
import { best } from '../../table/order';
import { distinct } from '../../table/sets';
import type { Analysis } from '../analyse';
import { MOST_NAMED } from '../constants';
import { CHAIN_GROUPS, countStakes, describeChain } from '../evidence/chain';
import { weigh } from '../evidence/features';
import { tacticRank, type Step } from '../link/step';
import type { Chain } from '../rank';
import { endsPhrase, kindPhrase, stageOf } from './phrases';
import type { Reason } from './reason';

/** Where the chain begins, and the step that matters most. */
function findLandmarks(analysis: Analysis, { steps }: Chain): [first: Step, climax: Step] {
  const observed = steps.filter(({ recovery }) => !recovery);
  const opening = observed.filter(({ start }) => start <= observed[0].end);
  const first = opening.find(({ classification }) => classification.tactic) ?? observed[0];
  // Each test narrows the steps down, and the latest that is left wins.
  const tests: ((step: Step) => number)[] = [
    ({ futile, classification }) =>
      Number(!futile && classification.effect !== 'probe' && classification.tactic !== undefined),
    ({ target }) => countStakes(analysis, target),
    ({ classification }) => Number(classification.control === 'change' || classification.kind === 'physical-effect'),
    ({ classification }) => Number(classification.effect === 'action' && classification.basis !== 'learned'),
    ({ classification }) => Number(classification.intent === 'hostile'),
    ({ severity }) => Number(severity >= SEVERITIES.indexOf('high')),
    tacticRank,
  ];
  let finalists = observed.filter((step) => step !== first);
  for (const test of tests) {
    const top = test(best(finalists, test) ?? first);
    finalists = finalists.filter((step) => test(step) === top);
  }
  return [first, finalists.at(-1) ?? first];
}

export function titleOf(analysis: Analysis, chain: Chain): string {
  const { directory } = analysis;
  const [first, climax] = findLandmarks(analysis, chain);
  const phrase = (step: Step): string =>
    `${kindPhrase(analysis, step)} on ${directory.name(directory.isInside(step.target) ? step.target : stageOf(analysis, step))}`;
  return capitalised(phrase(first) === phrase(climax) ? phrase(first) : `${phrase(first)}, then ${phrase(climax)}`);
}

export function accountOf(analysis: Analysis, chain: Chain): string {
  const { directory } = analysis;
  const { steps } = chain;
  const [first, climax] = findLandmarks(analysis, chain);
  const what = (step: Step): string => `${kindPhrase(analysis, step)} ${endsPhrase(analysis, step)}`;
  if (steps.length === 1)
    return `${capitalised(what(first))}, at ${plainTime(first.start)}. Nothing links it to another alert.`;

  const between = steps.filter((step) => step !== first && step !== climax && !step.recovery);
  const kinds = distinct(
    between.filter(({ classification }) => classification.tactic).map((step) => kindPhrase(analysis, step)),
  );
  const busiest = [...groupBy(between, (step) => stageOf(analysis, step))].sort(([, a], [, b]) => b.length - a.length);
  const devices = busiest.map(([device]) => directory.name(device));
  const missed = steps
    .filter(({ recovery }) => recovery)
    .map((step) => (step.source === NONE ? what(step) : `the hop ${endsPhrase(analysis, step)}`));
  const { type } = directory.facts(climax.target);
  const elapsed = climax.start - first.start;
  return [
    `It starts at ${plainTime(first.start)} with ${what(first)}.`,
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
  ];
  return [...parts.filter(({ weight }) => weight !== 0), { code: 'score', score: chain.score }];
}
