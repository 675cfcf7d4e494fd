// What analysts have closed as harmless again and again, in the numbers of one case.
import type { RecalledMemory } from '../analysis/baseline/recalled-memory';
import type { SiteMemory } from '../model/memory';
import { NONE } from '../table/columns';
import { getOrCreate, groupBy } from '../table/groups';
import { TupleIndex } from '../table/tuple-index';
import type { ResolvedSeries } from './remembered-files';
import {
  countDismissedOccasions,
  listStandingDismissals,
  MIN_DISMISSALS,
  tallySightings,
  type JudgedSighting,
} from './tally';

const ANY_TARGET = NONE;

export function recallDismissals(
  memory: SiteMemory,
  { threat, source, target }: ResolvedSeries,
): Pick<RecalledMemory, 'oftenDismissed' | 'isAccepted'> {
  const isRepeated = (dismissed: JudgedSighting[]): boolean =>
    countDismissedOccasions(memory, dismissed) >= MIN_DISMISSALS;
  const confirmed = new Set(tallySightings(memory).confirmed.map(({ series }) => threat[series]));
  const standing = listStandingDismissals(memory).filter(({ series }) => !confirmed.has(threat[series]));

  const oftenDismissed = new Map<number, string[]>();
  for (const [site, ofSite] of groupBy(standing, ({ series }) => memory.sites[memory.series.site[series]])) {
    for (const [id, alike] of groupBy(ofSite, ({ series }) => threat[series]))
      if (id !== NONE && isRepeated(alike)) getOrCreate(oftenDismissed, id, () => []).push(site);
  }

  // Verdicts on one target speak for it alone. Those on several speak for all of their source's.
  const accepted = new TupleIndex();
  const known = standing.filter(({ series }) => target[series] !== NONE);
  const findActor = (series: number): number => (source[series] === NONE ? target[series] : source[series]);
  for (const alike of groupBy(known, ({ series }) => `${threat[series]} ${findActor(series)}`).values()) {
    if (!isRepeated(alike)) continue;
    const [{ series: first }] = alike;
    const hasOneTarget = alike.every(({ series }) => target[series] === target[first]);
    accepted.add(threat[first], findActor(first), hasOneTarget ? target[first] : ANY_TARGET);
  }
  const isAccepted: RecalledMemory['isAccepted'] = (id, from, to) =>
    [to, ANY_TARGET].some((end) => accepted.find(id, from === NONE ? to : from, end) !== NONE);
  return { oftenDismissed, isAccepted };
}
