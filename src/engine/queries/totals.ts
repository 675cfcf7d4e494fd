// Sums over all bursts. They hold for as long as the files do, so a verdict or a rule never repeats these passes.
import type { FoldedAlerts } from '../../analysis/fold';
import { NONE } from '../../table/columns';
import { memoize } from '../../table/groups';

export const countByThreat = memoize(({ bursts, threats }: FoldedAlerts) => {
  const alertCounts = new Float64Array(threats.length);
  const burstCounts = new Float64Array(threats.length);
  for (let burst = 0; burst < bursts.count; burst++) {
    alertCounts[bursts.threat[burst]] += bursts.alerts[burst];
    burstCounts[bursts.threat[burst]]++;
  }
  return { alerts: alertCounts, bursts: burstCounts };
});

/** The alerts from or on each device, among the given bursts or else among all. */
export function countAlertsByDevice({ bursts, directory }: FoldedAlerts, only?: Uint32Array): Float64Array {
  const alerts = new Float64Array(directory.count);
  for (let at = 0; at < (only?.length ?? bursts.count); at++) {
    const burst = only ? only[at] : at;
    alerts[bursts.target[burst]] += bursts.alerts[burst];
    if (bursts.source[burst] !== NONE) alerts[bursts.source[burst]] += bursts.alerts[burst];
  }
  return alerts;
}

export const countAllAlertsByDevice = memoize((folded: FoldedAlerts) => countAlertsByDevice(folded));
