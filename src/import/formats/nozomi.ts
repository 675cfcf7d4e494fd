// Nozomi Guardian's and Vantage's alerts, as their API and their CSV export give them.
import type { AlertFormat } from '../alerts/format';
import { names } from '../fields';
import { showing } from '../shape';

export const nozomi: AlertFormat = {
  id: 'nozomi',
  matches: showing('type_id ip_src|mac_src|id_src'),
  keys: {
    time: names('time created_time record_created_at'),
    signature: names('type_name name type_id'),
    source: names('ip_src mac_src id_src'),
    sourceName: names('label_src'),
    target: names('ip_dst mac_dst id_dst'),
    targetName: names('label_dst'),
    hostName: [],
    // `severity` is a syslog level that is nearly always 10.
    severity: names('risk severity'),
    class: names('type_id threat_name'),
  },
  scale: '0-10',
};
