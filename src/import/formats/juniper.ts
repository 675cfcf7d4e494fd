// Juniper SRX's structured syslog: https://www.elastic.co/guide/en/beats/filebeat/8.x/exported-fields-juniper.html
import type { AlertFormat } from '../alerts/format';
import { toKeys } from '../fields';

/** By their exact spelling, since other tools have the same words with underscores. */
const OWN_FIELDS = ['source-zone-name', 'session-id-32', 'nested-application', 'rulebase-name', 'temporary-filename'];

export const juniperFormat: AlertFormat = {
  id: 'juniper-srx',
  matches: ({ fields }) => fields.includes('source-address') && OWN_FIELDS.some((field) => fields.includes(field)),
  keys: {
    time: toKeys('epoch-time timestamp time'),
    // Of intrusions and screens, of malware and viruses, and of a match with a threat feed. `rule-name` is the policy's.
    signature: toKeys('attack-name malware-info name feed-name'),
    hostName: [],
    severity: toKeys('threat-severity verdict-number'),
    class: toKeys('sub-category'),
  },
  scale: '0-10',
  // Sessions that were opened, closed or denied name no threat.
  mixed: true,
  hostIsSensor: true,
};
