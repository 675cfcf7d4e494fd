import type { Facts } from '../model/inventory';
import { plainWords } from '../model/words';
import { anyOf } from './vocabulary';

/**
 * `controller` runs a process or keeps it safe. `supervisory` talks to controllers, and may be taken for one.
 * `gateway` is a way in from outside or between zones. `office` is plainly no controller.
 */
export type DeviceClass = 'controller' | 'supervisory' | 'gateway' | 'office';

/** The Purdue level between the office and the plant. */
export const DMZ_LEVEL = 3.5;
/** The level that faces the internet. */
export const OUTSIDE_LEVEL = 5;

const TYPES: [DeviceClass, RegExp, level?: number][] = [
  ['office', anyOf('domain controller|(?:wireless|wlan|wifi) controller'), 4],
  ['supervisory', anyOf('hmi|operator|panel|(?:edge|iot|iiot|protocol|field|modbus|serial) gateway'), 2],
  ['supervisory', anyOf('scada|historian|engineering|ews|opc|mes|broker'), 3],
  [
    'controller',
    anyOf('plc|pac|rtu|ied|sis|dcs|sps|controller|safety|relay|drive|vfd|robot|actuator|sensor|ot device'),
    1,
  ],
  ['gateway', anyOf('jump*|bastion|vpn|remote access'), 3.5],
  ['gateway', anyOf('firewall|router|gateway|proxy')],
  ['office', anyOf('workstation|desktop|laptop|notebook|pc|computer|server|printer|phone|camera|nas|tablet')],
];

function typeOf({ type = '' }: Facts): (typeof TYPES)[number] | undefined {
  const words = plainWords(type);
  return TYPES.find(([, pattern]) => pattern.test(words));
}

export const classOf = (facts: Facts): DeviceClass | undefined =>
  typeOf(facts)?.[0] ?? (facts.level !== undefined && facts.level <= 1 ? 'controller' : undefined);

/** The inventory's Purdue level, else the one that is usual for the type. */
export const levelOfDevice = (facts: Facts): number | undefined => facts.level ?? typeOf(facts)?.[2];
