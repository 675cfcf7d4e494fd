import type { FoldedAlerts } from '../analysis/fold';
import type { SiteMemory } from '../model/memory';
import { toDay } from '../model/time';
import { resolveSeries } from './remembered-files';
import { tallySightings } from './tally';

/** Those of the recalled earlier bursts that an analyst confirmed or escalated, in order of time. */
export function listConfirmedEarlierBursts(memory: SiteMemory, folded: FoldedAlerts): number[] {
  const { confirmed } = tallySightings(memory);
  if (!folded.past || !confirmed.length) return [];
  const { bursts, stepsFrom } = folded.past;
  const resolved = resolveSeries(memory, folded);
  const toKey = ({ threat, source, target }: typeof resolved | typeof bursts, at: number, day: number): string =>
    [threat[at], source[at], target[at], day].join();
  const keys = new Set(confirmed.map(({ series, day }) => toKey(resolved, series, day)));
  const found: number[] = [];
  for (let burst = stepsFrom; burst < bursts.start.length; burst++)
    if (keys.has(toKey(bursts, burst, toDay(bursts.start[burst])))) found.push(burst);
  return found;
}
