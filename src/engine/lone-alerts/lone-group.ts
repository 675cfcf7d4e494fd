import type { Analysis } from '../../analysis/analyse';
import type { Period } from '../../model/time';
import { lowerBound } from '../../table/columns';
import { memoize } from '../../table/groups';
import type { GroupKey } from './grouping';

/** A row shows, and so judges, no more bursts than can be paged through. The rest follow in its place. */
export const MOST_MEMBERS = 200;

/** Lone bursts that are alike, and that have the same verdict or none. */
export interface LoneGroup {
  /** Those most likely to be an attack first. */
  members: number[];
  /** With those that found no room. */
  total: number;
  groupKey: GroupKey;
  period?: Period;
}

/** Keeps a result for as long as the members and the bursts stay the same. A live source makes a burst grow in its place. */
export function memoizeByMembers<T>(
  compute: (analysis: Analysis, group: LoneGroup) => T,
): (analysis: Analysis, group: LoneGroup) => T {
  const getCache = memoize((_: Analysis['bursts']) => memoize((_: LoneGroup['members']): { result?: T } => ({})));
  return (analysis, group) => (getCache(analysis.bursts)(group.members).result ??= compute(analysis, group));
}

export const compareByPrior = (priors: Float32Array, a: number, b: number): number => priors[b] - priors[a] || a - b;

export const isSamePeriod = (a?: Period, b?: Period): boolean => a?.start === b?.start && a?.end === b?.end;

/** `bursts` are in ascending order. */
export function createLoneGroup(
  groupKey: GroupKey,
  bursts: Uint32Array,
  priors: Float32Array,
  period?: Period,
): LoneGroup {
  // Sorting a million would be slow, so a burst is kept only while it is among the highest.
  const highest = new Uint32Array(MOST_MEMBERS);
  const highestPriors = new Float32Array(MOST_MEMBERS);
  let count = 0;
  for (let at = 0; at < bursts.length; at++) {
    const prior = priors[bursts[at]];
    if (count === MOST_MEMBERS && prior <= highestPriors[count - 1]) continue;
    const place = lowerBound(count, (other) => Number(highestPriors[other] < prior), 1);
    highest.copyWithin(place + 1, place, count);
    highestPriors.copyWithin(place + 1, place, count);
    highest[place] = bursts[at];
    highestPriors[place] = prior;
    count = Math.min(MOST_MEMBERS, count + 1);
  }
  return { members: Array.from(highest.subarray(0, count)), total: bursts.length, groupKey, period };
}

interface GroupInputs {
  bursts: Uint32Array;
  priors: Float32Array;
}

function haveSameBursts(a: GroupInputs, b: GroupInputs): boolean {
  if (a.bursts === b.bursts && a.priors === b.priors) return true;
  if (a.bursts.length !== b.bursts.length) return false;
  for (let at = 0; at < a.bursts.length; at++) {
    const burst = a.bursts[at];
    if (burst !== b.bursts[at] || (a.priors !== b.priors && a.priors[burst] !== b.priors[burst])) return false;
  }
  return true;
}

const haveSameMembers = ({ members }: LoneGroup, other: LoneGroup): boolean =>
  members === other.members ||
  (members.length === other.members.length && members.every((burst, at) => burst === other.members[at]));

const latestGroups = new WeakMap<GroupKey, GroupInputs & { group: LoneGroup }>();

/** A verdict touches a row or two. The others stay the same objects, and so keep their order and their labels. */
export function reuseOrCreateGroup(
  groupKey: GroupKey,
  bursts: Uint32Array,
  priors: Float32Array,
  period?: Period,
): LoneGroup {
  const latest = latestGroups.get(groupKey);
  const isUnchanged = latest && isSamePeriod(latest.group.period, period) && haveSameBursts(latest, { bursts, priors });
  const group = isUnchanged ? latest.group : createLoneGroup(groupKey, bursts, priors, period);
  // What is cached for its members still holds if only bursts that found no room have changed.
  if (latest && haveSameMembers(latest.group, group)) group.members = latest.group.members;
  latestGroups.set(groupKey, { group, bursts, priors });
  return group;
}
