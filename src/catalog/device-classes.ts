import type { DeviceFacts } from '../model/inventory';
import { normaliseWords } from '../model/format';
import { getOrCreate } from '../table/groups';
import { compileWordPattern } from './vocabulary';

/**
 * `controller` runs a process or keeps it safe. `supervisory` talks to controllers, and may be taken for one.
 * `gateway` is a way in from outside or between zones. `office` is plainly no controller.
 */
export type DeviceClass = 'controller' | 'supervisory' | 'gateway' | 'office';

/** The Purdue level between the office and the plant. */
export const DMZ_LEVEL = 3.5;
/** The level that faces the internet. */
export const OUTSIDE_LEVEL = 5;

const DEVICE_TYPES: [DeviceClass, RegExp, level?: number][] = [
  ['office', compileWordPattern('domain controller|(?:wireless|wlan|wifi) controller'), 4],
  ['supervisory', compileWordPattern('hmi|operator|panel|(?:edge|iot|iiot|protocol|field|modbus|serial) gateway'), 2],
  ['supervisory', compileWordPattern('scada|historian|engineering|ews|opc|mes|broker'), 3],
  [
    'controller',
    compileWordPattern('plc|pac|rtu|ied|sis|dcs|sps|controller|safety|relay|drive|vfd|robot|actuator|sensor|ot device'),
    1,
  ],
  ['gateway', compileWordPattern('jump*|bastion|vpn|remote access'), 3.5],
  ['gateway', compileWordPattern('firewall|router|gateway|proxy')],
  [
    'office',
    compileWordPattern('workstation|desktop|laptop|notebook|pc|computer|server|printer|phone|camera|nas|tablet'),
  ],
];

/** An inventory has thousands of devices, but few types. */
const knownTypes = new Map<string, (typeof DEVICE_TYPES)[number] | undefined>();

const findDeviceType = ({ type = '' }: DeviceFacts): (typeof DEVICE_TYPES)[number] | undefined =>
  getOrCreate(knownTypes, type, () => DEVICE_TYPES.find(([, pattern]) => pattern.test(normaliseWords(type))));

export const getDeviceClass = (facts: DeviceFacts): DeviceClass | undefined =>
  findDeviceType(facts)?.[0] ?? (facts.level !== undefined && facts.level <= 1 ? 'controller' : undefined);

/** The inventory's Purdue level, else the one that is usual for the type. */
export const getPurdueLevel = (facts: DeviceFacts): number | undefined => facts.level ?? findDeviceType(facts)?.[2];
