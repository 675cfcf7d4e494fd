import { toHostNameKey, toShortHostName } from '../analysis/devices/host-names';
import { toThreatKey } from '../analysis/fold';
import { parseIdentifier } from '../model/address';
import type { ForgetRequest, SiteMemory, RememberedEnd } from '../model/memory';

export const getEndLabel = (end: RememberedEnd): string => (typeof end === 'string' ? end : end.account);

/** The same for every spelling of a host's name. */
export const toHostKey = (label: string): string =>
  parseIdentifier(label)?.kind === 'address' ? label : toShortHostName(toHostNameKey(label));

/** The sightings stay, so that feeding the same days again cannot bring a habit back. */
export function applyForgettings(memory: SiteMemory, forgettings: readonly ForgetRequest[]): SiteMemory {
  if (!forgettings.length) return memory;
  const { series } = memory;
  const endKeys = memory.ends.map((end) => toHostKey(getEndLabel(end)));
  const threatKeys = memory.threats.map(({ name }) => toThreatKey(name));
  const forgottenUntil = series.forgottenUntil.slice();
  for (const { device, threat, until } of forgettings) {
    const ids = new Set(device.ids.map(toHostKey));
    const wanted = threat === undefined ? undefined : toThreatKey(threat);
    const isEnd = endKeys.map((key) => ids.has(key));
    const isSite = memory.sites.map((site) => !site || !device.site || site === device.site);
    for (let id = 0; id < forgottenUntil.length; id++) {
      const isOnDevice = isSite[series.site[id]] && (isEnd[series.target[id]] || isEnd[series.source[id]]);
      if (isOnDevice && (wanted === undefined || wanted === threatKeys[series.threat[id]]))
        forgottenUntil[id] = Math.max(forgottenUntil[id], until);
    }
  }
  return { ...memory, series: { ...series, forgottenUntil } };
}
