// Cisco Secure Firewall (Firepower): security events through syslog, and the management centre's export.
// https://cisco.com/c/en/us/td/docs/security/secure-firewall/management-center/admin/740/management-center-admin-74/events-intrusion.html
import type { AlertFormat } from '../alerts/format';
import { toKeys } from '../fields';
import type { LineSyntax } from '../layouts/lines';
import { splitLabelled } from './key-values';
import { parseSyslogHeader } from './syslog';

const MESSAGE_ID = /%(?:FTD|NGIPS)-\d-(\d{6}): /;

export const firepowerSyntax: LineSyntax = {
  id: 'firepower',
  rejectionReason: 'it is not a Firepower log line',
  parse(line) {
    const id = MESSAGE_ID.exec(line);
    if (!id) return undefined;
    const text = line.slice(id.index + id[0].length);
    // Only security events have fields. The others are sentences.
    const fields = id[1].startsWith('430') ? splitLabelled(text, /, (?=[A-Z]\w*: )/) : { text };
    return { ...parseSyslogHeader(line), messageId: id[1], ...fields };
  },
};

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
