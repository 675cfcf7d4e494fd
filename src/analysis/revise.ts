// The analyst's own changes to the chains, applied after the analysis and in the order in which they were made.
import { entriesOf, type Entry, type EntryOf, type Match } from '../model/triage';
import { groupBy } from '../table/groups';
import { distinct } from '../table/sets';
import type { Analysis } from './analyse';
import { GREY, greyAround, isGreyed } from './grey';
import { connect, connectAll } from './link/connect';
import { createStep, stepOrder, type Link, type Step } from './link/step';
import type { Matcher } from './matcher';
import { scoreChain, type Chain } from './rank';

export const REVISIONS = ['ungrey', 'detach', 'merge', 'split', 'confirm', 'reject'] as const;

type Revision = EntryOf<(typeof REVISIONS)[number]>;

const isObserved = ({ recovery }: Step): boolean => !recovery;
const isConfirmed = ({ recovery }: Step): boolean => recovery?.confirmedBy !== undefined;

export function revise(analysis: Analysis, matcher: Matcher, entries: readonly Entry[]): Analysis {
  const revisions = entriesOf(entries, ...REVISIONS);
  if (!revisions.length) return analysis;
  let { chains } = analysis;
  const ungreyed: number[] = [];
  for (const revision of revisions) {
    const { type, steps } = revision.action;
    const bursts = new Set(steps.flatMap((match) => [...matcher.burstsOf(match)]));
    if (type === 'ungrey' || type === 'merge') for (const burst of bursts) ungreyed.push(burst);
    if (type === 'merge') chains = merge(analysis, chains, bursts);
    else if (type === 'confirm' || type === 'reject') {
      const meant = new Set(steps.flatMap((match) => findRecovered(chains, match, matcher)));
      chains = chains.flatMap((chain) => reviseChain(analysis, chain, revision, (step) => meant.has(step)));
    } else if (type !== 'ungrey')
      chains = chains.flatMap((chain) => reviseChain(analysis, chain, revision, ({ burst }) => bursts.has(burst)));
  }

  const order = stepOrder(analysis.directory);
  chains = chains.toSorted((a, b) => b.logOdds - a.logOdds || order(a.steps[0], b.steps[0]));
  const greyReasons = greyAround(analysis, analysis.greyReasonsAlone, chains);
  for (const burst of ungreyed) if (isGreyed(greyReasons[burst])) greyReasons[burst] = GREY.ungreyed;
  return { ...analysis, chains, greyReasons };
}

/** The recovered step with these ends that the match's alerts need or, if more alerts have changed that, their chain. */
function findRecovered(chains: Chain[], match: Match, matcher: Matcher): Step[] {
  const bursts = new Set(matcher.burstsOf(match));
  const hasEnds = (step: Step): boolean =>
    !isObserved(step) &&
    matcher.isSameDevice(step.source, match.source) &&
    matcher.isSameDevice(step.target, match.target);
  const isAnchor = (step?: Step): boolean => step !== undefined && bursts.has(step.burst);
  const needed = chains.flatMap(({ steps }) =>
    steps.filter((step) => isAnchor(step.recovery?.needed) && hasEnds(step)),
  );
  if (needed.length) return needed;
  // What happens on one device may be any of several missed stages, so only a hop is known by its ends alone.
  const hops = match.source ? chains.flatMap(({ steps }) => (steps.some(isAnchor) ? steps.filter(hasEnds) : [])) : [];
  return hops.length === 1 ? hops : [];
}

function reviseChain(
  analysis: Analysis,
  chain: Chain,
  { action, by }: Revision,
  isMeant: (step: Step) => boolean,
): Chain[] {
  const { steps, links } = chain;
  if (!steps.some(isMeant)) return [chain];
  const others = steps.filter((step) => !isMeant(step));
  if (action.type === 'confirm') return [confirmed(chain, isMeant, by)];
  if (action.type === 'reject') {
    const { sets } = connect(others, links);
    const parts = groupBy(others.keys(), (i) => sets.find(i));
    return [...parts.values()].flatMap((part) =>
      joined(
        analysis,
        part.map((i) => others[i]),
        links,
      ),
    );
  }
  if (action.type === 'detach') {
    // With every observed step detached, the confirmed ones stay with those that need them.
    const confirmedPairs = steps.filter(isConfirmed).flatMap((step) => [step, step.recovery?.needed ?? step]);
    return keeping(analysis, chain, others.some(isObserved) ? others : distinct(confirmedPairs));
  }
  // A confirmed step stands just before the step that needs it, and goes where that goes.
  const later = new Set(steps.slice(steps.findIndex(isMeant)));
  for (const step of steps) if (step.recovery && isConfirmed(step) && later.has(step.recovery.needed)) later.add(step);
  const earlier = steps.filter((step) => !later.has(step));
  return [...keeping(analysis, chain, earlier), ...keeping(analysis, chain, [...later])];
}

function merge(analysis: Analysis, chains: Chain[], bursts: Set<number>): Chain[] {
  const affected = chains.filter(({ steps }) => steps.some(({ burst }) => bursts.has(burst)));
  const steps = affected.flatMap((chain) => chain.steps);
  const chained = new Set(steps.map(({ burst }) => burst));
  const lone = [...bursts].filter((burst) => !chained.has(burst)).map((burst) => createStep(analysis, burst));
  const links = affected.flatMap((chain) => chain.links);
  return [...chains.filter((chain) => !affected.includes(chain)), ...joined(analysis, [...steps, ...lone], links)];
}

/** A recovered step goes when either of the steps that it stood between does, unless it has been confirmed. */
function keeping(analysis: Analysis, { links }: Chain, steps: Step[]): Chain[] {
  const kept = new Set(steps);
  const cut = links.filter(({ from, to }) => !kept.has(from) || !kept.has(to));
  const stranded = new Set(cut.flatMap(({ from, to }) => [from, to]));
  const staying = steps.filter((step) => isObserved(step) || isConfirmed(step) || !stranded.has(step));
  return joined(analysis, staying, links);
}

/** Nothing, if too little is left for a chain. */
function joined(analysis: Analysis, steps: Step[], links: Link[]): Chain[] {
  const known = steps.filter((step) => isObserved(step) || isConfirmed(step));
  return known.length > 1 && known.some(isObserved) ? [chainByHand(analysis, steps, links)] : [];
}

/** One chain of these steps. Where the links do not connect them, the analyst's word does. */
export function chainByHand(analysis: Analysis, members: Step[], allLinks: Link[] = []): Chain {
  const steps = members.toSorted(stepOrder(analysis.directory));
  return scoreChain(analysis, { steps, links: connectAll(steps, allLinks, 'analyst') });
}

function confirmed(chain: Chain, isMeant: (step: Step) => boolean, by: string): Chain {
  const copies = new Map(
    chain.steps.flatMap((step) =>
      step.recovery && isMeant(step) ? [[step, { ...step, recovery: { ...step.recovery, confirmedBy: by } }]] : [],
    ),
  );
  const swap = (step: Step): Step => copies.get(step) ?? step;
  return {
    ...chain,
    steps: chain.steps.map(swap),
    links: chain.links.map((link) => ({ ...link, from: swap(link.from), to: swap(link.to) })),
  };
}
