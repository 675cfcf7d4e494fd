// A chain that was judged stays a chain, even when more alerts lead the analysis to draw it no more.
import type { Analysis } from '../../analysis/analyse';
import type { BurstMatcher } from '../../analysis/burst-matcher';
import type { Chain } from '../../analysis/rank';
import { createManualChain } from '../../analysis/revise';
import { filterEntries, type JournalEntryOfType, type StepMatch, type ChainAtVerdict } from '../../model/triage';
import { memoize } from '../../table/groups';
import { distinct } from '../../table/sets';
import type { AnalysedCase } from '../analysed-case';

export interface JudgedChain {
  id: string;
  entry: JournalEntryOfType<'verdict'>;
  chainAtVerdict: ChainAtVerdict;
  /** Its observed steps. */
  matches: StepMatch[];
}

/** A verdict lists the steps of its chains first, in the order of their snapshots. */
const listJudgedChains = memoize((entry: JournalEntryOfType<'verdict'>): JudgedChain[] => {
  let next = 0;
  return entry.action.chains.map((chainAtVerdict, i) => {
    const first = next;
    next += chainAtVerdict.steps.filter(({ state }) => state !== 'recovered').length;
    return { id: `j${entry.id}.${i}`, entry, chainAtVerdict, matches: entry.action.steps.slice(first, next) };
  });
});

const getRebuiltChainCache = memoize((_: Analysis) => new WeakMap<JudgedChain, Chain>());
const judgedByChain = new WeakMap<Chain, JudgedChain>();

/** What a chain was when judged, if it stands only because of that. */
export const getJudgedChain = (chain: Chain): JudgedChain | undefined => judgedByChain.get(chain);

const getBurstLister = memoize((matcher: BurstMatcher) =>
  memoize(({ matches }: JudgedChain): number[] => {
    const bursts = new Set<number>();
    for (const match of matches) for (const burst of matcher.findBursts(match)) bursts.add(burst);
    return [...bursts];
  }),
);

const listJudgedBursts = ({ matcher }: AnalysedCase, judged: JudgedChain): number[] => getBurstLister(matcher)(judged);

function rebuildJudgedChain(snapshot: AnalysedCase, judged: JudgedChain): Chain {
  const known = getRebuiltChainCache(snapshot.analysis);
  const chain = known.get(judged) ?? {
    ...createManualChain(
      snapshot.analysis,
      listJudgedBursts(snapshot, judged).map((burst) => snapshot.getStep(burst)),
    ),
    score: judged.chainAtVerdict.score,
  };
  known.set(judged, chain);
  judgedByChain.set(chain, judged);
  return chain;
}

export function findJudgedChainById(snapshot: AnalysedCase, id: string): Chain | undefined {
  const judged = filterEntries(snapshot.document.journal, 'verdict')
    .flatMap(listJudgedChains)
    .find((other) => other.id === id);
  return judged && listJudgedBursts(snapshot, judged).length ? rebuildJudgedChain(snapshot, judged) : undefined;
}

/** The chains whose verdict still stands on some alert, and which no chain of today holds whole. Newest first. */
export function listDissolvedChains(snapshot: AnalysedCase): Chain[] {
  const { anchors, verdicts } = snapshot;
  function isDissolved(judged: JudgedChain): boolean {
    const { entry, matches, chainAtVerdict } = judged;
    const isStillInForce = (match: StepMatch): boolean =>
      anchors.getMatchAlerts(match).some((alert) => verdicts.getForAlert(alert)?.entry === entry);
    // A row of lone alerts has no edges, and never was a chain.
    if (!entry.action.verdict || matches.length < 2 || !chainAtVerdict.edges.length || !matches.some(isStillInForce))
      return false;
    const currentChains = distinct(listJudgedBursts(snapshot, judged).map((burst) => snapshot.findChainByBurst(burst)));
    return currentChains.length > 1 || currentChains[0] === undefined;
  }
  return filterEntries(snapshot.entries, 'verdict')
    .flatMap(listJudgedChains)
    .filter(isDissolved)
    .map((judged) => rebuildJudgedChain(snapshot, judged))
    .reverse();
}
