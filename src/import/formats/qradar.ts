// IBM QRadar's offenses, as its API gives them.
import type { AlertFormat } from '../alerts/format';
import { createValueFinder, toKeys } from '../fields';
import { matchAnyFields } from '../shape';

/** What `offense_source` is, by the number of the offense's type. Some exports give the name. */
const OFFENSE_TYPES: Partial<Record<number, string>> = {
  0: 'Source IP',
  1: 'Destination IP',
  3: 'Username',
  4: 'Source MAC Address',
  5: 'Destination MAC Address',
  7: 'Hostname',
  10: 'Source IPv6',
  11: 'Destination IPv6',
};

export const qradarFormat: AlertFormat = {
  id: 'qradar',
  matches: matchAnyFields('offense_source offense_type description'),
  keys: {
    time: toKeys('start_time'),
    signature: toKeys('description'),
    source: toKeys('offense.source_ip offense.source_ipv6 offense.source_mac_address'),
    sourceName: [],
    target: toKeys('offense.destination_ip offense.destination_ipv6 offense.destination_mac_address'),
    hostName: toKeys('offense.hostname'),
    account: toKeys('offense.username'),
    // An offense is one alert, however many events it gathers, and its domain is a tenant.
    count: [],
    domain: [],
  },
  computeFields(record) {
    const findValue = createValueFinder(record);
    const type = String(findValue(toKeys('offense_type')));
    const name = OFFENSE_TYPES[Number(type)] ?? type;
    return { offense: { [name]: findValue(toKeys('offense_source')) } };
  },
  scale: '0-10',
};
