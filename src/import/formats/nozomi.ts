// Nozomi Guardian's and Vantage's alerts, as their API and their CSV export give them.
import type { AlertFormat } from '../alerts/format';
import { toKeys } from '../fields';
import { matchAnyFields } from '../shape';

export const nozomiFormat: AlertFormat = {
  id: 'nozomi',
  matches: matchAnyFields('type_id ip_src|mac_src|id_src'),
  keys: {
    time: toKeys('time created_time record_created_at'),
    signature: toKeys('type_name name type_id'),
    source: toKeys('ip_src mac_src id_src'),
    sourceName: toKeys('label_src'),
    target: toKeys('ip_dst mac_dst id_dst'),
    targetName: toKeys('label_dst'),
    hostName: [],
    // `severity` is a syslog level that is nearly always 10.
    severity: toKeys('risk severity'),
    class: toKeys('type_id threat_name'),
  },
  scale: '0-10',
};

/** Its CEF uses the standard keys, and also reports on the sensor itself. */
export const nozomiCefFormat: AlertFormat = {
  id: 'nozomi',
  matches: ({ isFrom }) => isFrom('vendor', /^nozomi/i),
  open: true,
  keys: { subkind: toKeys('eventClass') },
  skipIf: /^(?:HEALTH$|AUDIT:)/,
};
