import { nameKey, shortName } from '../analysis/devices/host-names';
import { threatKey } from '../analysis/fold';
import { parseIdentifier } from '../model/address';
import type { Forgetting, Memory, RememberedEnd } from '../model/memory';

export const endLabel = (end: RememberedEnd): string => (typeof end === 'string' ? end : end.account);

/** The same for every spelling of a host's name. */
export const hostKey = (label: string): string =>
  parseIdentifier(label)?.kind === 'address' ? label : shortName(nameKey(label));

/** The sightings stay, so that feeding the same days again cannot bring a habit back. */
export function forget(memory: Memory, forgettings: readonly Forgetting[]): Memory {
  if (!forgettings.length) return memory;
  const { series } = memory;
  const endKeys = memory.ends.map((end) => hostKey(endLabel(end)));
  const threatKeys = memory.threats.map(({ name }) => threatKey(name));
  const forgottenUntil = series.forgottenUntil.slice();
  for (const { device, threat, until } of forgettings) {
    const ids = new Set(device.ids.map(hostKey));
    const wanted = threat === undefined ? undefined : threatKey(threat);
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
