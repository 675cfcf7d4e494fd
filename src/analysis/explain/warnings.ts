import type { Analysis } from '../analyse';
import { ENOUGH_DAYS } from '../constants';
import type { Reason } from './reason';

/** Says so if no device has alerts from enough days to show what is normal. */
export function listHistoryWarnings({ directory, baseline, bursts }: Analysis): Reason[] {
  let days = 0;
  for (let device = 0; device < directory.count && days < ENOUGH_DAYS; device++)
    days = Math.max(days, baseline.countWatchedDays(device));
  return bursts.count && days < ENOUGH_DAYS ? [{ code: 'shortCase', needed: ENOUGH_DAYS }] : [];
}

/** The inventory's rows that the alerts contradict, in the inventory's order. */
export const listConflictWarnings = ({ matrix }: Analysis): Reason[] =>
  [...matrix.conflicts].sort(([a], [b]) => a - b).map(([device, conflict]) => ({ code: 'conflict', device, conflict }));
