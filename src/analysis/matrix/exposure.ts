import { getDeviceClass, type DeviceClass } from '../../catalog/device-classes';
import { isControlProtocol } from '../../catalog/industrial';
import type { Classification } from '../../catalog/classification';
import { parsePlatform, type Platform } from '../../catalog/platforms';
import type { DeviceFacts } from '../../model/inventory';
import { groupBy } from '../../table/groups';
import { EXPOSURE } from '../constants';

/** A device's facts, read once. */
export interface DeviceProfile {
  facts: DeviceFacts;
  class?: DeviceClass;
  platform?: Platform | 'other';
  /** It stands for all addresses outside the site. */
  outside?: boolean;
}

export const createDeviceProfile = (facts: DeviceFacts): DeviceProfile => ({
  facts,
  class: getDeviceClass(facts),
  platform: parsePlatform(facts.os),
});

/** What the inventory can say of a threat on a device, and how that scales their distance. */
export const EXPOSURE_BY_FIT = {
  vulnerable: 'fits',
  controller: 'fits',
  listens: 'fits',
  platform: 'fits',
  neutral: undefined,
  outside: 'unlikely',
  nearController: 'unlikely',
  closed: 'unlikely',
  unlikelyPlatform: 'unlikely',
  noHost: 'unlikely',
  wrongPlatform: 'futile',
  noController: 'futile',
} satisfies Record<string, keyof typeof EXPOSURE | undefined>;
export type ThreatFit = keyof typeof EXPOSURE_BY_FIT;

export function findThreatFit(
  classification: Classification,
  { facts, class: deviceClass, platform, outside }: DeviceProfile,
): ThreatFit {
  const { cves, ports, control, effect, protocol } = classification;
  if (cves.some((cve) => facts.cves?.includes(cve))) return 'vulnerable';
  if (outside) return control || protocol ? 'outside' : 'neutral';
  const listens = ports?.some((port) => facts.ports?.includes(port));
  if (control) {
    if (deviceClass === 'controller') return 'controller';
    // An office machine that listens on the protocol's port may be a soft PLC or a simulator.
    if (listens) return 'listens';
    if (deviceClass === 'office') return 'noController';
    return deviceClass ? 'nearController' : 'neutral';
  }
  if (classification.platform && platform && classification.platform !== platform)
    return effect === 'entry' ? 'wrongPlatform' : 'unlikelyPlatform';
  if (classification.platform && deviceClass === 'controller' && !platform) return 'noHost';
  const needsPort = ports !== undefined && (effect === 'entry' || effect === 'attempt' || protocol !== undefined);
  if (needsPort && listens) return 'listens';
  if (needsPort && facts.ports && !facts.portsIncomplete) return 'closed';
  if (isControlProtocol(classification) && deviceClass === 'office') return 'nearController';
  return classification.platform && platform ? 'platform' : 'neutral';
}

/** For each cell: how its distance is scaled, and 1 if the threat cannot work. Cells are flat, a row for each threat. */
export function computeExposure(
  classifications: Classification[],
  devices: DeviceProfile[],
): { exposure: Float32Array; futile: Uint8Array } {
  const exposure = new Float32Array(classifications.length * devices.length);
  const futile = new Uint8Array(exposure.length);
  // Most threats and devices are like others, so each pair of kinds is looked at once.
  const alikeDevices = [...groupBy(devices.keys(), (column) => toDeviceFitKey(devices[column])).values()];
  for (const [first, ...others] of groupBy(classifications.keys(), (row) =>
    toThreatFitKey(classifications[row]),
  ).values()) {
    const start = first * devices.length;
    for (const columns of alikeDevices) {
      const fit = EXPOSURE_BY_FIT[findThreatFit(classifications[first], devices[columns[0]])];
      const scale = fit ? EXPOSURE[fit] : 1;
      for (const column of columns) {
        exposure[start + column] = scale;
        futile[start + column] = Number(fit === 'futile');
      }
    }
    for (const row of others) {
      exposure.copyWithin(row * devices.length, start, start + devices.length);
      futile.copyWithin(row * devices.length, start, start + devices.length);
    }
  }
  return { exposure, futile };
}

// All that `findThreatFit` reads of a threat, and of a device.
const toThreatFitKey = ({ cves, ports, control, effect, platform, protocol }: Classification): string =>
  [cves, ports, !!control, effect, platform, protocol].join('|');
const toDeviceFitKey = ({ facts, class: deviceClass, platform, outside }: DeviceProfile): string =>
  [facts.cves, facts.ports?.length, facts.ports, facts.portsIncomplete, deviceClass, platform, outside].join('|');
