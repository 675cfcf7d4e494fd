import { classOf, type DeviceClass } from '../../catalog/device-classes';
import { isControlProtocol } from '../../catalog/industrial';
import type { Classification } from '../../catalog/classification';
import { platformOf, type Platform } from '../../catalog/platforms';
import type { Facts } from '../../model/inventory';
import type { EXPOSURE } from '../constants';

/** A device's facts, read once. */
export interface Profile {
  facts: Facts;
  class?: DeviceClass;
  platform?: Platform | 'other';
  /** It stands for all addresses outside the site. */
  outside?: boolean;
}

export const profileOf = (facts: Facts): Profile => ({ facts, class: classOf(facts), platform: platformOf(facts.os) });

/** What the inventory can say of a threat on a device, and how that scales their distance. */
export const FITS = {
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
export type Fit = keyof typeof FITS;

export function findFit(
  classification: Classification,
  { facts, class: deviceClass, platform, outside }: Profile,
): Fit {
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

/** Classifications with the same key fit every device alike. */
export const fitKey = ({ cves, ports, control, effect, platform, protocol }: Classification): string =>
  [cves, ports, !!control, effect, platform, protocol].join('|');
