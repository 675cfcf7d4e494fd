// What analysts have closed as harmless again and again, in the numbers of one case.
import type { RecalledMemory } from '../analysis/baseline/recalled-memory';
import type { SiteMemory } from '../model/memory';
import { NONE } from '../table/columns';
import { getOrCreate, groupBy } from '../table/groups';
import { TupleIndex } from '../table/tuple-index';
import { listAcceptances } from './acceptances';
import type { ResolvedSeries } from './remembered-files';
import { isDismissedTwice, listStandingDismissals, tallySightings } from './tally';

const ANY_TARGET = NONE;

export function recallDismissals(
  memory: SiteMemory,
  { threat, source, target }: ResolvedSeries,
): Pick<RecalledMemory, 'oftenDismissed' | 'isAccepted'> {
  const confirmed = new Set(tallySightings(memory).confirmed.map(({ series }) => threat[series]));
  const standing = listStandingDismissals(memory).filter(({ series }) => !confirmed.has(threat[series]));

  const oftenDismissed = new Map<number, string[]>();
  for (const [site, ofSite] of groupBy(standing, ({ series }) => memory.sites[memory.series.site[series]])) {
    for (const [id, alike] of groupBy(ofSite, ({ series }) => threat[series]))
      if (id !== NONE && isDismissedTwice(memory, alike)) getOrCreate(oftenDismissed, id, () => []).push(site);
  }

  const accepted = new TupleIndex();
  for (const { series, coversAllTargets } of listAcceptances(memory)) {
    if (target[series] !== NONE && !confirmed.has(threat[series]))
      accepted.add(threat[series], source[series], coversAllTargets ? ANY_TARGET : target[series]);
  }
  const isAccepted: RecalledMemory['isAccepted'] = (id, from, to) =>
    [to, ANY_TARGET].some((end) => accepted.find(id, from, end) !== NONE);
  return { oftenDismissed, isAccepted };
}
