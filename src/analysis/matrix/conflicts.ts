// An inventory goes stale. What a device's alerts show of it counts for more than its row.
import { isControlProtocol } from '../../catalog/industrial';
import { NONE } from '../../table/columns';
import { ESTABLISHED_FROM } from '../constants';
import type { Observations } from '../context';
import { createDeviceProfile } from './exposure';
import type { InventoryConflict } from './threat-matrix';

export function findInventoryConflicts({
  bursts,
  directory,
  classifications,
  baseline,
}: Observations): Map<number, InventoryConflict> {
  const conflicts = new Map<number, InventoryConflict>();
  const profiles = directory.listed.map(createDeviceProfile);
  const isIndustrial = classifications.map(
    (classification) => classification.control !== undefined || isControlProtocol(classification),
  );
  for (let id = 0; id < baseline.firstBursts.length; id++) {
    const burst = baseline.firstBursts[id];
    const device = bursts.target[burst];
    const threat = bursts.threat[burst];
    if (bursts.source[burst] !== NONE && !isIndustrial[threat]) continue;
    if (device >= profiles.length || (conflicts.get(device)?.threat ?? Infinity) <= threat) continue;
    const { platform, class: deviceClass } = profiles[device];
    const classification = classifications[threat];
    if (bursts.source[burst] === NONE) {
      if (
        classification.effect === 'action' &&
        platform &&
        classification.platform &&
        classification.platform !== platform
      )
        conflicts.set(device, { code: 'otherPlatform', threat });
    } else if (deviceClass === 'office' && classification.effect !== 'probe') {
      if (baseline.countRepeats(burst) >= ESTABLISHED_FROM) conflicts.set(device, { code: 'usedAsController', threat });
    }
  }
  return conflicts;
}
