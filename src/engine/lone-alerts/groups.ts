// The inbox's rows of lone alerts. A row's id finds the same bursts that the row was drawn from.
import type { Analysis } from '../../analysis/analyse';
import type { AnalysisContext } from '../../analysis/context';
import { GREY, isGreyed } from '../../analysis/grey';
import { createStepComparator } from '../../analysis/link/step';
import type { Chain } from '../../analysis/rank';
import type { Period } from '../../model/time';
import { gather } from '../../table/columns';
import { getOrCreate, groupBy, memoize, RowGroups } from '../../table/groups';
import { listDissolvedChains } from '../judgements/judged-chains';
import type { VerdictIndex } from '../judgements/verdict-index';
import type { AnalysedCase } from '../analysed-case';
import { listLoneBursts } from './bursts';
import { chooseGroupKeys, GRANULARITIES, GroupKeyIndex, listAttackedDevices } from './grouping';
import { compareByPrior, createLoneGroup, isSamePeriod, reuseOrCreateGroup, type LoneGroup } from './lone-group';
import { getChainsByNearbyBurst } from './nearby';

/** What is worked out once for an analysis and its verdicts. */
interface GroupCache {
  latest?: { period?: Period; groups: LoneGroup[] };
  chains: Map<string, Chain>;
}

const groupCaches = memoize((_: Analysis) => memoize((_: VerdictIndex): GroupCache => ({ chains: new Map() })));
const getGroupCache = ({ analysis, verdicts }: AnalysedCase): GroupCache => groupCaches(analysis)(verdicts);

/** Chosen before verdicts have changed anything, so that rows stay put during a shift. */
const getGroupKeys = memoize((revised: Analysis) =>
  memoize((context: AnalysisContext) =>
    chooseGroupKeys(context, listLoneBursts(revised.greyReasons), listAttackedDevices(revised)),
  ),
);

function sortLoneBurstsByKey(analysis: Analysis, index: GroupKeyIndex) {
  const lone = listLoneBursts(analysis.greyReasons);
  const keyIds = new Uint32Array(lone.length);
  for (let at = 0; at < lone.length; at++) keyIds[at] = index.findKeyId(lone[at], analysis);
  const positions = new RowGroups(keyIds, index.keys.length);
  return index.keys.map((key) => ({ key, all: gather(lone, positions.getRows(key.id)) }));
}

type LoneBurstsByKey = ReturnType<typeof sortLoneBurstsByKey>;

const getLatestSorting = memoize((_: GroupKeyIndex): { of?: Analysis; byKey: LoneBurstsByKey } => ({ byKey: [] }));

/** Most verdicts make a new analysis and change none of what the keys depend on. */
function getLoneBurstsByKey(analysis: Analysis, index: GroupKeyIndex): LoneBurstsByKey {
  const latest = getLatestSorting(index);
  const isCurrent = (['greyReasons', 'marks', 'past'] as const).every((part) => latest.of?.[part] === analysis[part]);
  if (!isCurrent) Object.assign(latest, { of: analysis, byKey: sortLoneBurstsByKey(analysis, index) });
  return latest.byKey;
}

/** Not `filter`, which is several times slower on a typed array. Every verdict runs this over most lone bursts. */
function dropUnlisted(bursts: Uint32Array, isUnlisted: Uint8Array): Uint32Array {
  const kept = new Uint32Array(bursts.length);
  let count = 0;
  for (let at = 0; at < bursts.length; at++) if (!isUnlisted[bursts[at]]) kept[count++] = bursts[at];
  return kept.subarray(0, count);
}

function groupBursts(snapshot: AnalysedCase, index: GroupKeyIndex, period?: Period): LoneGroup[] {
  const { analysis, verdicts } = snapshot;
  const { bursts, greyReasons, priors } = analysis;
  const isInPeriod = (burst: number): boolean =>
    !period || (bursts.start[burst] <= period.end && bursts.end[burst] >= period.start);
  // A period may hold a nearby burst and not its chain.
  const nearby = period ? new Map<number, Chain>() : getChainsByNearbyBurst(snapshot);
  const isUnlisted = new Uint8Array(bursts.count);
  const hasUnlisted = new Set<number>();
  for (const burst of [...verdicts.bursts, ...nearby.keys()]) {
    isUnlisted[burst] = 1;
    hasUnlisted.add(index.findKeyId(burst, analysis));
  }
  const unjudged = getLoneBurstsByKey(analysis, index).flatMap(({ key, all }) => {
    const inPeriod = period ? all.filter(isInPeriod) : all;
    const listed = hasUnlisted.has(key.id) ? dropUnlisted(inPeriod, isUnlisted) : inPeriod;
    return listed.length ? reuseOrCreateGroup(key, listed, priors, period) : [];
  });

  const judged = groupBy(listJudgedBursts(snapshot).filter(isInPeriod), (burst) => {
    // A judged burst that has grown is open again, but it is in the inbox only if it is not greyed.
    const state = verdicts.isClosed(burst) ? 'closed' : `open ${isGreyed(greyReasons[burst])}`;
    return `${index.findKeyId(burst, analysis)} ${verdicts.getLatestForBurst(burst)?.entry.id} ${state}`;
  });
  const groups = [
    ...unjudged,
    ...Array.from(judged.values(), (alike) =>
      createLoneGroup(index.keys[index.findKeyId(alike[0], analysis)], Uint32Array.from(alike).sort(), priors, period),
    ),
  ];
  return groups.sort((a, b) => a.groupKey.rank - b.groupKey.rank || compareByPrior(priors, a.members[0], b.members[0]));
}

/** Those outside chains, greyed or not. One of a dissolved chain is listed with that chain, unless it is open work again. */
function listJudgedBursts(snapshot: AnalysedCase): number[] {
  const { verdicts } = snapshot;
  const { greyReasons } = snapshot.analysis;
  const dissolved = new Set(listDissolvedChains(snapshot).flatMap(({ steps }) => steps.map(({ burst }) => burst)));
  const isOpenWork = (burst: number): boolean => !isGreyed(greyReasons[burst]) && !verdicts.isClosed(burst);
  return verdicts.bursts.filter(
    (burst) => greyReasons[burst] !== GREY.chained && (!dissolved.has(burst) || isOpenWork(burst)),
  );
}

/** Open and judged alike, the gravest first. A period leaves out the bursts outside it. */
export function listLoneGroups(snapshot: AnalysedCase, period?: Period): LoneGroup[] {
  const cache = getGroupCache(snapshot);
  if (!cache.latest || !isSamePeriod(cache.latest.period, period)) {
    const { prepared, revised } = snapshot.derived;
    cache.latest = {
      period,
      groups: groupBursts(snapshot, getGroupKeys(revised.value)(prepared.value.context), period),
    };
  }
  return cache.latest.groups;
}

/** It names the first member, whose verdict the others share. So it is the same row before and after it is judged. */
export function getLoneGroupId(snapshot: AnalysedCase, { members, total, groupKey, period }: LoneGroup): string {
  const lead = snapshot.getStepId(snapshot.getStep(members[0]));
  if (total === 1) return `c${lead}`;
  const prefix = `g${GRANULARITIES.indexOf(groupKey.granularity)}`;
  return [prefix, lead, ...(period ? [period.start, period.end] : [])].join('_');
}

const groupByChain = new WeakMap<Chain, LoneGroup>();

/** The group that an item stands for, if it is no chain. */
export const getLoneGroup = (chain: Chain): LoneGroup | undefined => groupByChain.get(chain);

/** A group as steps without links. If its first member has since joined a chain, that chain. */
export function findLoneGroupById(snapshot: AnalysedCase, id: string): Chain | undefined {
  const [prefix, leadId = '', ...times] = id.split('_');
  const granularity = GRANULARITIES.at(Number(prefix.slice(1)));
  const lead = snapshot.findStepById(leadId);
  if (!granularity || !lead || lead.recovery) return undefined;
  const period = times.length ? { start: Number(times[0]), end: Number(times[1]) } : undefined;
  const holdsLead = (group: LoneGroup): boolean =>
    group.groupKey.granularity === granularity && group.members.includes(lead.burst);
  // The inbox may have moved to another granularity since the id was given out.
  const plan = { urgent: granularity, grave: granularity, mild: granularity };
  const { prepared, revised } = snapshot.derived;
  const regroup = () =>
    groupBursts(snapshot, new GroupKeyIndex(prepared.value.context, plan, listAttackedDevices(revised.value)), period);
  const group = listLoneGroups(snapshot, period).find(holdsLead) ?? regroup().find(holdsLead);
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
