// Habitual bursts that are in view near a raised chain. They are listed with it, and not as rows of their own.
import type { Analysis } from '../../analysis/analyse';
import { GREY, isGreyed } from '../../analysis/grey';
import { createStepComparator } from '../../analysis/link/step';
import type { Chain } from '../../analysis/rank';
import { CONFIRMING_VERDICTS } from '../../model/triage';
import { NONE } from '../../table/columns';
import { getOrCreate, groupBy, memoize } from '../../table/groups';
import type { AnalysedCase } from '../analysed-case';
import type { VerdictIndex } from '../judgements/verdict-index';

/** More than this cannot be read as one list, so they stay in the inbox, which groups them. */
const MAX_PER_CHAIN = 200;

interface NearbyIndex {
  burstsByChain: Map<Chain, number[]>;
  chainByBurst: Map<number, Chain>;
}

const caches = memoize((_: Analysis) => memoize((_: VerdictIndex): { index?: NearbyIndex } => ({})));

const getNearbyIndex = (snapshot: AnalysedCase): NearbyIndex =>
  (caches(snapshot.analysis)(snapshot.verdicts).index ??= indexNearbyBursts(snapshot));

const groupByAnchor = memoize((anchors: Analysis['nearbyAnchors']) =>
  groupBy(anchors.keys(), (burst) => anchors.get(burst) ?? NONE),
);

function indexNearbyBursts(snapshot: AnalysedCase): NearbyIndex {
  const { analysis, verdicts } = snapshot;
  const burstsByChain = new Map<Chain, number[]>();
  for (const [anchor, near] of groupByAnchor(analysis.nearbyAnchors)) {
    const chain = snapshot.findChainByBurst(anchor);
    if (!chain) continue;
    const listed = getOrCreate(burstsByChain, chain, () => []);
    for (const burst of near) {
      const isOpen = analysis.greyReasons[burst] === GREY.coincident && !verdicts.getLatestForBurst(burst);
      if (isOpen && staysWithChain(snapshot, burst, anchor)) listed.push(burst);
      if (listed.length > MAX_PER_CHAIN) break;
    }
  }
  const chainByBurst = new Map<number, Chain>();
  for (const [chain, bursts] of burstsByChain) {
    if (bursts.length > MAX_PER_CHAIN) burstsByChain.delete(chain);
    else for (const burst of bursts) chainByBurst.set(burst, chain);
  }
  return { burstsByChain, chainByBurst };
}

/** A verdict on the chain sends its nearby bursts to the inbox, unless it takes away their only reason to be in view. */
function staysWithChain({ analysis, verdicts }: AnalysedCase, burst: number, anchor: number): boolean {
  const entry = verdicts.getLatestForBurst(anchor)?.entry;
  if (!entry?.action.verdict) return true;
  return (
    !CONFIRMING_VERDICTS.includes(entry.action.verdict) &&
    isGreyed(analysis.greyReasonsAlone[burst]) &&
    analysis.bursts.end[burst] <= (entry.action.seenUntil ?? entry.at)
  );
}

export const countNearbyBursts = (snapshot: AnalysedCase, chain: Chain): number =>
  getNearbyIndex(snapshot).burstsByChain.get(chain)?.length ?? 0;

/** What the chain's own actors do comes first, commands before the rest, then the most unusual. */
export function listNearbyBursts(snapshot: AnalysedCase, chain: Chain): number[] {
  const { bursts, classifications, priors, directory, actors } = snapshot.analysis;
  const chainActors = new Set(chain.steps.map(({ actor }) => actor));
  const isByChain = (burst: number): number => Number(chainActors.has(actors[burst]));
  const isCommand = (burst: number): number => Number(classifications[bursts.threat[burst]].control === 'command');
  const compareSteps = createStepComparator(directory);
  return (getNearbyIndex(snapshot).burstsByChain.get(chain) ?? []).toSorted(
    (a, b) =>
      isByChain(b) - isByChain(a) ||
      isCommand(b) - isCommand(a) ||
      priors[b] - priors[a] ||
      compareSteps(snapshot.getStep(a), snapshot.getStep(b)),
  );
}

/** For each burst that is listed with a chain, that chain. */
export const getChainsByNearbyBurst = (snapshot: AnalysedCase): ReadonlyMap<number, Chain> =>
  getNearbyIndex(snapshot).chainByBurst;
