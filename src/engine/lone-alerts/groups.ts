// The inbox's rows of lone alerts. A row's id finds the same bursts that the row was drawn from.
import type { Analysis } from '../../analysis/analyse';
import { isGreyed } from '../../analysis/grey';
import { createStepComparator } from '../../analysis/link/step';
import type { Chain } from '../../analysis/rank';
import type { Period } from '../../model/time';
import type { JournalEntry } from '../../model/triage';
import { getOrCreate, memoize } from '../../table/groups';
import { TupleIndex } from '../../table/tuple-index';
import { listDissolvedChains } from '../judgements/judged-chains';
import type { VerdictIndex } from '../judgements/verdict-index';
import type { CaseSnapshot } from '../case-snapshot';
import { chooseGroupKeyFinder, createGroupKeyFinder, GRANULARITIES, listLoneBursts, type GroupKey } from './grouping';

/** A row shows, and so judges, no more bursts than can be paged through. The rest follow in its place. */
export const MOST_MEMBERS = 200;

/** Lone bursts that are alike, and that have the same verdict or none. */
export interface LoneGroup {
  /** The most telling first. */
  members: number[];
  /** With those that found no room. */
  total: number;
  groupKey: GroupKey;
  period?: Period;
}

/** What is worked out once for an analysis and its verdicts. */
interface GroupCache {
  latest?: { period?: Period; groups: LoneGroup[] };
  chains: Map<string, Chain>;
}

const groupCaches = memoize((_: Analysis) => memoize((_: VerdictIndex): GroupCache => ({ chains: new Map() })));
const getGroupCache = ({ analysis, verdicts }: CaseSnapshot): GroupCache => groupCaches(analysis)(verdicts);

/** It comes from the analysis before verdicts have taught it anything, so that rows stay put during a shift. */
const getAnalysisBeforeFeedback = ({ derived }: CaseSnapshot): Analysis => derived.revised.value;

/** The lone bursts, then the greyed ones that were judged. A burst of a dissolved chain is listed with that. */
function listBursts(snapshot: CaseSnapshot): Uint32Array[] {
  const { analysis, verdicts } = snapshot;
  const lone = listLoneBursts(analysis.greyReasons);
  const dissolved = new Set(listDissolvedChains(snapshot).flatMap(({ steps }) => steps.map(({ burst }) => burst)));
  return [
    dissolved.size ? lone.filter((burst) => !dissolved.has(burst) || !verdicts.isClosed(burst)) : lone,
    Uint32Array.from(verdicts.bursts.filter((burst) => isGreyed(analysis.greyReasons[burst]) && !dissolved.has(burst))),
  ];
}

function groupBursts(snapshot: CaseSnapshot, findGroupKey: (burst: number) => GroupKey, period?: Period): LoneGroup[] {
  const { verdicts } = snapshot;
  const { bursts, greyReasons, priors } = snapshot.analysis;
  const entries = new Map<JournalEntry, number>();
  function findVerdictKey(burst: number): number {
    const entry = verdicts.getLatestForBurst(burst)?.entry;
    if (!entry) return 0;
    // A judged burst that has grown is open again, but only in the inbox if it is not greyed.
    const openness = verdicts.isClosed(burst) ? 0 : 1 + Number(isGreyed(greyReasons[burst]));
    return 3 * getOrCreate(entries, entry, () => entries.size + 1) + openness;
  }
  const byPrior = (a: number, b: number): number => priors[b] - priors[a] || a - b;
  const keepHighestPriors = ({ members }: LoneGroup): void => void members.sort(byPrior).splice(MOST_MEMBERS);
  // Most have no verdict, and those are placed without a look-up.
  const isJudged = new Uint8Array(bursts.count);
  for (const burst of verdicts.bursts) isJudged[burst] = 1;
  const judgedKeys = new TupleIndex();
  const judged: LoneGroup[] = [];
  const unjudged: LoneGroup[] = [];
  for (const some of listBursts(snapshot)) {
    for (let i = 0; i < some.length; i++) {
      const burst = some[i];
      if (period && (bursts.start[burst] > period.end || bursts.end[burst] < period.start)) continue;
      const groupKey = findGroupKey(burst);
      const list = isJudged[burst] ? judged : unjudged;
      const at = isJudged[burst] ? judgedKeys.add(groupKey.id, findVerdictKey(burst)) : groupKey.id;
      const group = (list[at] ??= { members: [], total: 0, groupKey, period });
      // Sorting a million would be slow, so a burst is kept only while it can still be among the most telling.
      if (++group.total > 2 * MOST_MEMBERS && priors[burst] <= priors[group.members[MOST_MEMBERS - 1]]) continue;
      if (group.members.push(burst) === 2 * MOST_MEMBERS) keepHighestPriors(group);
    }
  }
  const groups = [...Object.values(unjudged), ...judged];
  groups.forEach(keepHighestPriors);
  return groups.sort((a, b) => a.groupKey.rank - b.groupKey.rank || byPrior(a.members[0], b.members[0]));
}

/** Open and judged alike, the gravest first. A period leaves out the bursts outside it. */
export function listLoneGroups(snapshot: CaseSnapshot, period?: Period): LoneGroup[] {
  const cache = getGroupCache(snapshot);
  if (!cache.latest || cache.latest.period?.start !== period?.start || cache.latest.period?.end !== period?.end) {
    cache.latest = {
      period,
      groups: groupBursts(snapshot, chooseGroupKeyFinder(getAnalysisBeforeFeedback(snapshot)), period),
    };
  }
  return cache.latest.groups;
}

/** It names the first member, whose verdict the others share. So it is the same row before and after it is judged. */
export function getLoneGroupId(snapshot: CaseSnapshot, { members, total, groupKey, period }: LoneGroup): string {
  const lead = snapshot.getStepId(snapshot.getStep(members[0]));
  if (total === 1) return `c${lead}`;
  return [`g${GRANULARITIES.indexOf(groupKey.granularity)}`, lead, ...(period ? [period.start, period.end] : [])].join(
    '_',
  );
}

const groupByChain = new WeakMap<Chain, LoneGroup>();

/** The group that an item stands for, if it is no chain. */
export const getLoneGroup = (chain: Chain): LoneGroup | undefined => groupByChain.get(chain);

/** A group as steps without links. If its first member has since joined a chain, that chain. */
export function findLoneGroupById(snapshot: CaseSnapshot, id: string): Chain | undefined {
  const [prefix, leadId = '', ...times] = id.split('_');
  const granularity = GRANULARITIES.at(Number(prefix.slice(1)));
  const lead = snapshot.findStepById(leadId);
  if (!granularity || !lead || lead.recovery) return undefined;
  const period = times.length ? { start: Number(times[0]), end: Number(times[1]) } : undefined;
  const holdsLead = (group: LoneGroup): boolean =>
    group.groupKey.granularity === granularity && group.members.includes(lead.burst);
  // The inbox may have moved to another grain since the id was given out.
  const group =
    listLoneGroups(snapshot, period).find(holdsLead) ??
    groupBursts(
      snapshot,
      createGroupKeyFinder(getAnalysisBeforeFeedback(snapshot), {
        urgent: granularity,
        grave: granularity,
        mild: granularity,
      }),
      period,
    ).find(holdsLead);
  if (!group || group.total === 1) return snapshot.getItemForBurst(lead.burst);

  return getOrCreate(getGroupCache(snapshot).chains, getLoneGroupId(snapshot, group), () => {
    const steps = group.members
      .map((burst) => snapshot.getStep(burst))
      .sort(createStepComparator(snapshot.analysis.directory));
    const chain = { ...snapshot.getItemForBurst(group.members[0]), steps, links: [] };
    groupByChain.set(chain, group);
    return chain;
  });
}
