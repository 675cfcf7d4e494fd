// Cisco Secure Firewall (Firepower): security events through syslog, and the management centre's export.
// https://cisco.com/c/en/us/td/docs/security/secure-firewall/management-center/admin/740/management-center-admin-74/events-intrusion.html
import type { AlertFormat } from '../alerts/format';
import { toKeys } from '../fields';
import type { LineSyntax } from '../layouts/lines';
import { learnOutlinedShape } from '../split/line-template';
import { createTextPattern, type LineOutline } from '../split/outline';
import { splitLabelled } from './key-values';
import { outlineSyslog, parseSyslogHeader } from './syslog';

const MESSAGE_ID = /%(?:FTD|NGIPS)-\d-(\d{6}): /;
/** How the message ids of security events start. */
const SECURITY_EVENT = '430';
const BETWEEN_FIELDS = /, (?=[A-Z]\w*: )/;
const FIELD = /^((\w+): )("?)([^"]*)\3$/;
const SENTENCE = { ...createTextPattern(''), shortest: 1 };
const WITHOUT_COMMA = { ...createTextPattern(',"'), shortest: 1 };
const WITHOUT_COLON = { ...createTextPattern(':"'), shortest: 1 };

export const firepowerSyntax: LineSyntax = {
  id: 'firepower',
  rejectionReason: 'it is not a Firepower log line',
  parse(line) {
    const id = MESSAGE_ID.exec(line);
    if (!id) return undefined;
    const text = line.slice(id.index + id[0].length);
    // Only security events have fields. The others are sentences.
    const fields = id[1].startsWith(SECURITY_EVENT) ? splitLabelled(text, BETWEEN_FIELDS) : { text };
    return { ...parseSyslogHeader(line), messageId: id[1], ...fields };
  },
  learnShape: (line, record) => learnOutlinedShape(line, record, outlineFirepower),
};

function outlineFirepower(line: string): LineOutline | undefined {
  const id = MESSAGE_ID.exec(line);
  if (!id) return undefined;
  const outline = outlineSyslog(line, id.index);
  let start = id.index + id[0].length;
  const idStart = line.indexOf(id[1], id.index);
  outline.addNumbers([id.index, idStart], 'same width');
  outline.addNumbers([idStart + SECURITY_EVENT.length, start], 'same width');
  outline.addField('messageId', [idStart, idStart + id[1].length]);
  if (!id[1].startsWith(SECURITY_EVENT)) {
    outline.addGap([start, line.length], SENTENCE, 'text');
    return outline;
  }
  for (const part of line.slice(start).split(BETWEEN_FIELDS)) {
    const [, label, key, quote, value] = FIELD.exec(part) ?? [];
    if (!label) return undefined;
    const from = start + label.length + quote.length;
    outline.addField(key, [from, from + value.length]);
    // A new field needs a comma and a colon, so a gap may hold either. Of a value with both, only the start is one.
    const hasOnlyCommas = value.includes(',') && !value.includes(':');
    if (hasOnlyCommas) outline.addGap([from, from + value.length], WITHOUT_COLON);
    else outline.addGap([from, from + value.split(',')[0].length], WITHOUT_COMMA);
    start += part.length + ', '.length;
  }
  return outline;
}

export const firepowerFormat: AlertFormat = {
  id: 'firepower',
  matches: ({ syntax, has }) => syntax === firepowerSyntax.id || has('Message Inline_Result|IntrusionPolicy'),
  keys: {
    time: toKeys('FirstPacketSecond Time'),
    signature: toKeys('Message ThreatName IPReputationSICategory URLSICategory DNSSICategory'),
    subkind: toKeys('SHA_Disposition FileAction'),
    hostName: toKeys('Device'),
    sourcePort: toKeys('SrcPort Source_Port/ICMP_Type'),
    port: toKeys('DstPort Destination_Port/ICMP_Code'),
    severity: toKeys('Priority EventPriority'),
    hash: toKeys('FileSHA256'),
  },
  scale: '4-1',
  // Every file that passes is logged, and its disposition is the verdict.
  skipIf: /^(?!malware$|custom)/i,
  mixed: true,
  hostIsSensor: true,
};
