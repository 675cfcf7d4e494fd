// Palo Alto Networks' threat log, as syslog, CSV export, CEF, LEEF or JSON:
// https://docs.paloaltonetworks.com/pan-os/10-2/pan-os-admin/monitoring/use-syslog-for-monitoring/syslog-field-descriptions/threat-log-fields
import type { AlertFormat } from '../alerts/format';
import { toKeys, toNestedKeys } from '../fields';
import { panOsSyntax } from './pan-os-syslog';

const toVendorKeys = (list: string): string[] => toNestedKeys('PanOS .', list);

export const paloAltoFormat: AlertFormat = {
  id: 'palo-alto',
  matches: ({ syntax, has, isFrom }) =>
    syntax === panOsSyntax.id ||
    (isFrom('vendor', /^palo alto/i) && isFrom('product', /^(?:pan-os|lf$|next generation)/i)) ||
    has('Threat/Content_Type Generate_Time') ||
    has('DeviceSN LogType'),
  keys: {
    time: toVendorKeys('High_Res_Timestamp start Generate_Time Generated_Time TimeGenerated'),
    kind: toKeys('Type LogType name cat'),
    subkind: toKeys('Threat/Content_Type Subtype eventClass'),
    // `Rule` is the firewall's, and names no threat.
    signature: toVendorKeys('Threat/Content_Name Threat_Name ThreatID cat'),
    source: toKeys('Source_address src'),
    target: toKeys('Destination_address dst'),
    hostName: toKeys('Device_Name'),
    severity: toVendorKeys('VendorSeverity Severity'),
    count: toKeys('Repeat_Count'),
    class: toVendorKeys('Threat_Category thr_category'),
    account: toKeys('Destination_User Source_User'),
    mailbox: toVendorKeys('Recipient Sender RecipientEmail SenderEmail'),
    file: toVendorKeys('FileName'),
    hash: toVendorKeys('File_Digest FileHash'),
    url: toKeys('URL/Filename URL'),
    direction: toVendorKeys('Direction DirectionOfAttack'),
  },
  alertIf: /^(?:threat|vulnerability|spyware|(?:ml-|wildfire-)?virus|wildfire|scan|flood|packet)$/i,
  // These are records of web pages and files that passed.
  skipIf: /^(?:url|file|data)$/i,
  answerIf: /server.to.client/i,
  answerNeedsPorts: true,
  hostIsSensor: true,
};

/** The firewall's own CEF and LEEF number severities from 1 to 5, where the logging service keeps to CEF's scale. */
export const panOsCefFormat: AlertFormat = {
  ...paloAltoFormat,
  matches: ({ isFrom }) => isFrom('vendor', /^palo alto/i) && isFrom('product', /^pan-os/i),
  keys: {
    ...paloAltoFormat.keys,
    signature: toVendorKeys('ThreatID cat eventClass'),
    severity: toKeys('Severity sev'),
  },
  scale: '1-5',
};
