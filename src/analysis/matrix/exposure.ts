import { classOf, type DeviceClass } from '../../catalog/device-classes';
import type { Meaning } from '../../catalog/meaning';
import { platformOf, type Platform } from '../../catalog/platforms';
import type { Facts } from '../../model/inventory';
import { listed } from '../../model/words';

/** A device's facts, read once. */
export interface Profile {
  facts: Facts;
  class?: DeviceClass;
  platform?: Platform | 'other';
  /** It stands for all addresses outside the site. */
  outside?: boolean;
}

export const profileOf = (facts: Facts): Profile => ({ facts, class: classOf(facts), platform: platformOf(facts.os) });

/** How well a threat fits a device. `factor` scales the distance; a missing fact leaves it at 1. */
interface Fit {
  factor: number;
  /** The threat cannot work there. */
  futile?: boolean;
  reason(meaning: Meaning, device: string, facts: Facts): string;
}

const FITS = {
  vulnerable: {
    factor: 1.8,
    reason: ({ cves }, device, facts) =>
      `The inventory lists ${listed(cves.filter((cve) => facts.cves?.includes(cve)))} on ${device}.`,
  },
  controller: {
    factor: 1.5,
    reason: (_, device, { type }) => `It is aimed at controllers, and ${device} is one${type ? ` (${type})` : ''}.`,
  },
  listens: {
    factor: 1.2,
    reason: ({ ports = [] }, device, facts) =>
      `${device} has port ${ports.find((port) => facts.ports?.includes(port))} open.`,
  },
  platform: {
    factor: 1.1,
    reason: ({ platform }, device, { os }) => `It needs ${platform}, and ${device} runs ${os}.`,
  },
  neutral: { factor: 1, reason: (_, device) => `Nothing known about ${device} speaks for it or against it.` },
  nearController: {
    factor: 0.46,
    reason: (_, device, { type }) =>
      `It is aimed at controllers. ${device} (${type}) is none, but may stand in for one.`,
  },
  closed: {
    factor: 0.3,
    reason: ({ ports = [] }, device) =>
      `It goes through port ${ports[0]}, which the inventory does not list as open on ${device}.`,
  },
  unlikelyPlatform: {
    factor: 0.5,
    reason: ({ platform }, device, { os }) => `It is typical of ${platform}, but ${device} runs ${os}.`,
  },
  wrongPlatform: {
    factor: 0.05,
    futile: true,
    reason: ({ platform }, device, { os }) => `It works only against ${platform}, and ${device} runs ${os}.`,
  },
  noController: {
    factor: 0.05,
    futile: true,
    reason: (_, device, { type }) => `It works only against a controller, and the inventory has ${device} as: ${type}.`,
  },
} satisfies Record<string, Fit>;

export function fitOf(meaning: Meaning, { facts, class: deviceClass, platform }: Profile): Fit {
  if (meaning.cves.some((cve) => facts.cves?.includes(cve))) return FITS.vulnerable;
  const listens = meaning.ports?.some((port) => facts.ports?.includes(port));
  if (meaning.control) {
    if (deviceClass === 'controller') return FITS.controller;
    // An office machine that listens on the protocol's port may be a soft PLC or a simulator.
    if (listens) return FITS.listens;
    return deviceClass === 'office' ? FITS.noController : deviceClass ? FITS.nearController : FITS.neutral;
  }
  const getsIn = meaning.effect === 'entry' || meaning.effect === 'attempt';
  const hasPlatforms = meaning.platform && platform;
  if (hasPlatforms && meaning.platform !== platform)
    return meaning.effect === 'entry' ? FITS.wrongPlatform : FITS.unlikelyPlatform;
  if (getsIn && listens) return FITS.listens;
  if (getsIn && meaning.ports && facts.ports) return FITS.closed;
  return hasPlatforms ? FITS.platform : FITS.neutral;
}

/** Meanings with the same key fit every device alike. */
export const fitKey = ({ cves, ports, control, effect, platform }: Meaning): string =>
  [cves, ports, !!control, effect, platform].join('|');
