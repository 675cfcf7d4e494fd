// Palo Alto Networks' threat log, as syslog, CSV export, CEF, LEEF or JSON:
// https://docs.paloaltonetworks.com/pan-os/10-2/pan-os-admin/monitoring/use-syslog-for-monitoring/syslog-field-descriptions/threat-log-fields
import type { AlertFormat } from '../alerts/format';
import { toKeys, toNestedKeys } from '../fields';
import type { LineSyntax } from '../layouts/lines';
import { splitRow } from '../split/csv';
import { parseSyslogHeader } from './syslog';

const COMMA = 44;
const START = /(?<![^\s>])\d*,\d{4}\/\d\d\/\d\d \d\d:\d\d:\d\d,[\w-]*,[A-Z-]+,/;
/** Where the fields that we read stand in a syslog message. */
const FIELD_POSITIONS = Object.entries({
  'Receive Time': 1,
  Type: 3,
  'Threat/Content Type': 4,
  'Generate Time': 6,
  'Source address': 7,
  'Destination address': 8,
  Rule: 11,
  'Source User': 12,
  'Destination User': 13,
  Application: 14,
  'Repeat Count': 23,
  'Source Port': 24,
  'Destination Port': 25,
  Action: 30,
  'URL/Filename': 31,
  'Threat/Content Name': 32,
  Severity: 34,
  Direction: 35,
  'File Digest': 43,
  Sender: 50,
  Recipient: 52,
  'Device Name': 59,
  'Threat Category': 69,
});
/** Every type of log has these first fields. */
const COMMON_FIELD_COUNT = 4;
const MIN_THREAT_FIELDS = 36;

export const panOsSyntax: LineSyntax = {
  id: 'pan-os',
  rejectionReason: 'it is not a whole PAN-OS log line',
  parse(line) {
    const start = line.search(START);
    const cells = start < 0 ? undefined : splitRow(line.slice(start), COMMA);
    const isThreat = cells?.[3] === 'THREAT';
    if (!cells || (isThreat && cells.length < MIN_THREAT_FIELDS)) return undefined;
    const fields = FIELD_POSITIONS.slice(0, isThreat ? undefined : COMMON_FIELD_COUNT).map(([name, place]) => [
      name,
      cells[place],
    ]);
    // Only this later addition names its zone.
    const precise = isThreat
      ? cells.slice(MIN_THREAT_FIELDS).findLast((cell) => /^20\d\d-\d\d-\d\dT/.test(cell))
      : undefined;
    return {
      ...parseSyslogHeader(line.slice(0, start)),
      ...(Object.fromEntries(fields) as object),
      'High Res Timestamp': precise,
    };
  },
};

const toVendorKeys = (list: string): string[] => toNestedKeys('PanOS .', list);

export const paloAltoFormat: AlertFormat = {
  id: 'palo-alto',
  matches: ({ syntax, has, hasValue }) =>
    syntax === panOsSyntax.id ||
    (hasValue('vendor', /^palo alto/i) && hasValue('product', /^(?:pan-os|lf$|next generation)/i)) ||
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
  matches: ({ hasValue }) => hasValue('vendor', /^palo alto/i) && hasValue('product', /^pan-os/i),
  keys: {
    ...paloAltoFormat.keys,
    signature: toVendorKeys('ThreatID cat eventClass'),
    severity: toKeys('Severity sev'),
  },
  scale: '1-5',
};
