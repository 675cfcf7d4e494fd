import { toThreatKey } from '../analysis/fold';
import type { ForgetRequest, SiteMemory } from '../model/memory';
import { getEndLabel, toHostKey } from './ends';

/** The sightings stay, so that feeding the same days again cannot bring a habit back. */
export function applyForgettings(memory: SiteMemory, requests: readonly ForgetRequest[]): SiteMemory {
  if (!requests.length) return memory;
  const { series } = memory;
  const endKeys = memory.ends.map((end) => toHostKey(getEndLabel(end)));
  const threatKeys = memory.threats.map(({ name }) => toThreatKey(name));
  const forgottenUntil = series.forgottenUntil.slice();
  const dismissedBy = series.dismissedBy.slice();
  for (const { device, threat, until } of requests) {
    const ids = new Set(device.ids.map(toHostKey));
    const threatKey = threat === undefined ? undefined : toThreatKey(threat);
    const isDeviceEnd = endKeys.map((key) => ids.has(key));
    const isDeviceSite = memory.sites.map((site) => !site || !device.site || site === device.site);
    for (let id = 0; id < forgottenUntil.length; id++) {
      const isOnDevice =
        isDeviceSite[series.site[id]] && (isDeviceEnd[series.target[id]] || isDeviceEnd[series.source[id]]);
      const isOfThreat = threatKey === undefined || threatKey === threatKeys[series.threat[id]];
      if (!isOnDevice || !isOfThreat) continue;
      forgottenUntil[id] = Math.max(forgottenUntil[id], until);
      dismissedBy[id] = 0;
    }
  }
  return { ...memory, series: { ...series, forgottenUntil, dismissedBy } };
}
