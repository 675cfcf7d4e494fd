// The inbox's rows of lone alerts. A row's id finds the same bursts that the row was drawn from.
import type { Analysis } from '../../analysis/analyse';
import { isGreyed } from '../../analysis/grey';
import { stepOrder } from '../../analysis/link/step';
import type { Chain } from '../../analysis/rank';
import type { Period } from '../../model/time';
import type { Entry } from '../../model/triage';
import { entryOf, oncePer } from '../../table/groups';
import { TupleIndex } from '../../table/tuple-index';
import { dissolvedChains } from '../judgements/judged-chains';
import type { Verdicts } from '../judgements/verdicts';
import type { Picture } from '../picture';
import { chooseSorter, createSorter, GRAINS, listLoneBursts, type Likeness } from './grouping';

/** A row shows, and so judges, no more bursts than can be paged through. The rest follow in its place. */
export const MOST_MEMBERS = 200;

/** Lone bursts that are alike, and that have the same verdict or none. */
export interface LoneGroup {
  /** The most telling first. */
  members: number[];
  /** With those that found no room. */
  total: number;
  likeness: Likeness;
  period?: Period;
}

/** What is worked out once for an analysis and its verdicts. */
interface Memo {
  latest?: { period?: Period; groups: LoneGroup[] };
  chains: Map<string, Chain>;
}

const memos = oncePer((_: Analysis) => oncePer((_: Verdicts): Memo => ({ chains: new Map() })));
const memoFor = ({ analysis, verdicts }: Picture): Memo => memos(analysis)(verdicts);

/** It comes from the analysis before verdicts have taught it anything, so that rows stay put during a shift. */
const untaught = ({ derived }: Picture): Analysis => derived.revised.value;

/** The lone bursts, then the greyed ones that were judged. A burst of a dissolved chain is listed with that. */
function listBursts(picture: Picture): Uint32Array[] {
  const { analysis, verdicts } = picture;
  const lone = listLoneBursts(analysis.greyReasons);
  const dissolved = new Set(dissolvedChains(picture).flatMap(({ steps }) => steps.map(({ burst }) => burst)));
  return [
    dissolved.size ? lone.filter((burst) => !dissolved.has(burst) || !verdicts.isClosed(burst)) : lone,
    Uint32Array.from(verdicts.bursts.filter((burst) => isGreyed(analysis.greyReasons[burst]) && !dissolved.has(burst))),
  ];
}

function groupBursts(picture: Picture, sort: (burst: number) => Likeness, period?: Period): LoneGroup[] {
  const { verdicts } = picture;
  const { bursts, greyReasons, priors } = picture.analysis;
  const entries = new Map<Entry, number>();
  function findVerdictKey(burst: number): number {
    const entry = verdicts.latestIn(burst)?.entry;
    if (!entry) return 0;
    // A judged burst that has grown is open again, but only in the inbox if it is not greyed.
    const openness = verdicts.isClosed(burst) ? 0 : 1 + Number(isGreyed(greyReasons[burst]));
    return 3 * entryOf(entries, entry, () => entries.size + 1) + openness;
  }
  const byPrior = (a: number, b: number): number => priors[b] - priors[a] || a - b;
  const keepMostTelling = ({ members }: LoneGroup): void => void members.sort(byPrior).splice(MOST_MEMBERS);
  // Most have no verdict, and those are placed without a look-up.
  const isJudged = new Uint8Array(bursts.count);
  for (const burst of verdicts.bursts) isJudged[burst] = 1;
  const judgedKeys = new TupleIndex();
  const judged: LoneGroup[] = [];
  const unjudged: LoneGroup[] = [];
  for (const some of listBursts(picture)) {
    for (let i = 0; i < some.length; i++) {
      const burst = some[i];
      if (period && (bursts.start[burst] > period.end || bursts.end[burst] < period.start)) continue;
      const likeness = sort(burst);
      const list = isJudged[burst] ? judged : unjudged;
      const at = isJudged[burst] ? judgedKeys.add(likeness.id, findVerdictKey(burst)) : likeness.id;
      const group = (list[at] ??= { members: [], total: 0, likeness, period });
      // Sorting a million would be slow, so a burst is kept only while it can still be among the most telling.
      if (++group.total > 2 * MOST_MEMBERS && priors[burst] <= priors[group.members[MOST_MEMBERS - 1]]) continue;
      if (group.members.push(burst) === 2 * MOST_MEMBERS) keepMostTelling(group);
    }
  }
  const groups = [...Object.values(unjudged), ...judged];
  groups.forEach(keepMostTelling);
  return groups.sort((a, b) => a.likeness.rank - b.likeness.rank || byPrior(a.members[0], b.members[0]));
}

/** Open and judged alike, the gravest first. A period leaves out the bursts outside it. */
export function listLoneGroups(picture: Picture, period?: Period): LoneGroup[] {
  const memo = memoFor(picture);
  if (!memo.latest || memo.latest.period?.start !== period?.start || memo.latest.period?.end !== period?.end) {
    memo.latest = { period, groups: groupBursts(picture, chooseSorter(untaught(picture)), period) };
  }
  return memo.latest.groups;
}

/** It names the first member, whose verdict the others share. So it is the same row before and after it is judged. */
export function identifyGroup(picture: Picture, { members, total, likeness, period }: LoneGroup): string {
  const lead = picture.idOf(picture.stepAt(members[0]));
  if (total === 1) return `c${lead}`;
  return [`g${GRAINS.indexOf(likeness.grain)}`, lead, ...(period ? [period.start, period.end] : [])].join('_');
}

const origins = new WeakMap<Chain, LoneGroup>();

/** The group that a story stands for, if it is no chain. */
export const asGroup = (chain: Chain): LoneGroup | undefined => origins.get(chain);

/** A group as steps without links. If its first member has since joined a chain, that chain. */
export function findGroup(picture: Picture, id: string): Chain | undefined {
  const [prefix, leadId = '', ...times] = id.split('_');
  const grain = GRAINS.at(Number(prefix.slice(1)));
  const lead = picture.stepCalled(leadId);
  if (!grain || !lead || lead.recovery) return undefined;
  const period = times.length ? { start: Number(times[0]), end: Number(times[1]) } : undefined;
  const holdsLead = (group: LoneGroup): boolean => group.likeness.grain === grain && group.members.includes(lead.burst);
  // The inbox may have moved to another grain since the id was given out.
  const group =
    listLoneGroups(picture, period).find(holdsLead) ??
    groupBursts(picture, createSorter(untaught(picture), { urgent: grain, grave: grain, mild: grain }), period).find(
      holdsLead,
    );
  if (!group || group.total === 1) return picture.storyWith(lead.burst);

  return entryOf(memoFor(picture).chains, identifyGroup(picture, group), () => {
    const steps = group.members.map((burst) => picture.stepAt(burst)).sort(stepOrder(picture.analysis.directory));
    const chain = { ...picture.storyWith(group.members[0]), steps, links: [] };
    origins.set(chain, group);
    return chain;
  });
}
