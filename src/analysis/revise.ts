// The analyst's own changes to the chains, applied after the analysis and in the order in which they were made.
import { filterEntries, type JournalEntry, type JournalEntryOfType, type StepMatch } from '../model/triage';
import { groupBy } from '../table/groups';
import { distinct } from '../table/sets';
import type { Analysis } from './analyse';
import { GREY, applyChainsToGreyReasons, isGreyed } from './grey';
import { findConnectedSteps, connectAllSteps } from './link/connect';
import { createStep, createStepComparator, type Link, type Step } from './link/step';
import type { BurstMatcher } from './burst-matcher';
import { scoreChain, type Chain } from './rank';

export const REVISION_TYPES = ['ungrey', 'detach', 'merge', 'split', 'confirm', 'reject'] as const;

type Revision = JournalEntryOfType<(typeof REVISION_TYPES)[number]>;

const isObserved = ({ recovery }: Step): boolean => !recovery;
const isConfirmed = ({ recovery }: Step): boolean => recovery?.confirmedBy !== undefined;

export function applyRevisions(analysis: Analysis, matcher: BurstMatcher, entries: readonly JournalEntry[]): Analysis {
  const revisions = filterEntries(entries, ...REVISION_TYPES);
  if (!revisions.length) return analysis;
  let { chains } = analysis;
  const ungreyed: number[] = [];
  for (const revision of revisions) {
    const { type, steps } = revision.action;
    const bursts = new Set(steps.flatMap((match) => [...matcher.findBursts(match)]));
    if (type === 'ungrey' || type === 'merge') for (const burst of bursts) ungreyed.push(burst);
    if (type === 'merge') chains = mergeChains(analysis, chains, bursts);
    else if (type === 'confirm' || type === 'reject') {
      const selected = new Set(steps.flatMap((match) => findRecoveredSteps(chains, match, matcher)));
      chains = chains.flatMap((chain) => reviseChain(analysis, chain, revision, (step) => selected.has(step)));
    } else if (type !== 'ungrey')
      chains = chains.flatMap((chain) => reviseChain(analysis, chain, revision, ({ burst }) => bursts.has(burst)));
  }

  const order = createStepComparator(analysis.directory);
  chains = restoreEarlierSteps(analysis, chains).sort((a, b) => b.logOdds - a.logOdds || order(a.steps[0], b.steps[0]));
  const { greyReasons, nearbyAnchors } = applyChainsToGreyReasons(analysis, analysis.greyReasonsAlone, chains);
  for (const burst of ungreyed) if (isGreyed(greyReasons[burst])) greyReasons[burst] = GREY.ungreyed;
  return { ...analysis, chains, greyReasons, nearbyAnchors };
}

/** A chain that was rebuilt goes on from those steps of earlier cases that lead into it. */
function restoreEarlierSteps(analysis: Analysis, chains: Chain[]): Chain[] {
  const parts = analysis.chains.flatMap(({ earlier }) => earlier ?? []);
  return chains.map((chain) => {
    if (chain.earlier || !parts.length) return chain;
    const own = new Set(chain.steps);
    const leading = parts.filter(({ links }) => links.some(({ to }) => own.has(to)));
    if (!leading.length) return chain;
    const steps = leading.flatMap((part) => part.steps).sort(createStepComparator(analysis.directory));
    const { links } = findConnectedSteps(
      [...steps, ...chain.steps],
      leading.flatMap((part) => part.links),
    );
    return scoreChain(analysis, { ...chain, earlier: { steps, links } });
  });
}

/** The recovered step with these ends that the match's alerts need or, if more alerts have changed that, their chain. */
function findRecoveredSteps(chains: Chain[], match: StepMatch, matcher: BurstMatcher): Step[] {
  const bursts = new Set(matcher.findBursts(match));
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
  isSelected: (step: Step) => boolean,
): Chain[] {
  const { steps, links } = chain;
  if (!steps.some(isSelected)) return [chain];
  const others = steps.filter((step) => !isSelected(step));
  if (action.type === 'confirm') return [confirmSteps(chain, isSelected, by)];
  if (action.type === 'reject') {
    const { sets } = findConnectedSteps(others, links);
    const parts = groupBy(others.keys(), (i) => sets.find(i));
    return [...parts.values()].flatMap((part) =>
      rebuildChain(
        analysis,
        part.map((i) => others[i]),
        links,
      ),
    );
  }
  if (action.type === 'detach') {
    // With every observed step detached, the confirmed ones stay with those that need them.
    const confirmedPairs = steps.filter(isConfirmed).flatMap((step) => [step, step.recovery?.needed ?? step]);
    return keepSteps(analysis, chain, others.some(isObserved) ? others : distinct(confirmedPairs));
  }
  // A confirmed step stands just before the step that needs it, and goes where that goes.
  const later = new Set(steps.slice(steps.findIndex(isSelected)));
  for (const step of steps) if (step.recovery && isConfirmed(step) && later.has(step.recovery.needed)) later.add(step);
  const earlier = steps.filter((step) => !later.has(step));
  return [...keepSteps(analysis, chain, earlier), ...keepSteps(analysis, chain, [...later])];
}

function mergeChains(analysis: Analysis, chains: Chain[], bursts: Set<number>): Chain[] {
  const affected = chains.filter(({ steps }) => steps.some(({ burst }) => bursts.has(burst)));
  const steps = affected.flatMap((chain) => chain.steps);
  const chained = new Set(steps.map(({ burst }) => burst));
  const lone = [...bursts].filter((burst) => !chained.has(burst)).map((burst) => createStep(analysis, burst));
  const links = affected.flatMap((chain) => chain.links);
  return [
    ...chains.filter((chain) => !affected.includes(chain)),
    ...rebuildChain(analysis, [...steps, ...lone], links),
  ];
}

/** A recovered step goes when either of the steps that it stood between does, unless it has been confirmed. */
function keepSteps(analysis: Analysis, { links }: Chain, steps: Step[]): Chain[] {
  const kept = new Set(steps);
  const cut = links.filter(({ from, to }) => !kept.has(from) || !kept.has(to));
  const stranded = new Set(cut.flatMap(({ from, to }) => [from, to]));
  const staying = steps.filter((step) => isObserved(step) || isConfirmed(step) || !stranded.has(step));
  return rebuildChain(analysis, staying, links);
}

/** Nothing, if too little is left for a chain. */
function rebuildChain(analysis: Analysis, steps: Step[], links: Link[]): Chain[] {
  const known = steps.filter((step) => isObserved(step) || isConfirmed(step));
  return known.length > 1 && known.some(isObserved) ? [createManualChain(analysis, steps, links)] : [];
}

/** One chain of these steps. Where the links do not connect them, the analyst's word does. */
export function createManualChain(analysis: Analysis, members: Step[], allLinks: Link[] = []): Chain {
  const steps = members.toSorted(createStepComparator(analysis.directory));
  return scoreChain(analysis, { steps, links: connectAllSteps(steps, allLinks, 'analyst') });
}

function confirmSteps(chain: Chain, isSelected: (step: Step) => boolean, by: string): Chain {
  const copies = new Map(
    chain.steps.flatMap((step) =>
      step.recovery && isSelected(step) ? [[step, { ...step, recovery: { ...step.recovery, confirmedBy: by } }]] : [],
    ),
  );
  const swap = (step: Step): Step => copies.get(step) ?? step;
  return {
    ...chain,
    steps: chain.steps.map(swap),
    links: chain.links.map((link) => ({ ...link, from: swap(link.from), to: swap(link.to) })),
  };
}
