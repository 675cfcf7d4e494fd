// Cisco Secure Firewall (Firepower): security events through syslog, and the management centre's export.
// https://cisco.com/c/en/us/td/docs/security/secure-firewall/management-center/admin/740/management-center-admin-74/events-intrusion.html
import type { AlertFormat } from '../alerts/format';
import { names } from '../fields';
import type { LineSyntax } from '../layouts/lines';
import { splitLabelled } from './key-values';
import { syslogHeader } from './syslog';

const MESSAGE_ID = /%(?:FTD|NGIPS)-\d-(\d{6}): /;

export const firepowerLog: LineSyntax = {
  id: 'firepower',
  complaint: 'it is not a Firepower log line',
  parse(line) {
    const id = MESSAGE_ID.exec(line);
    if (!id) return undefined;
    const text = line.slice(id.index + id[0].length);
    // Only security events have fields. The others are sentences.
    const fields = id[1].startsWith('430') ? splitLabelled(text, /, (?=[A-Z]\w*: )/) : { text };
    return { ...syslogHeader(line), messageId: id[1], ...fields };
  },
};

export const firepower: AlertFormat = {
  id: 'firepower',
  matches: ({ syntax, has }) => syntax === firepowerLog.id || has('Message Inline_Result|IntrusionPolicy'),
  keys: {
    time: names('FirstPacketSecond Time'),
    signature: names('Message ThreatName IPReputationSICategory URLSICategory DNSSICategory'),
    subkind: names('SHA_Disposition FileAction'),
    hostName: names('Device'),
    sourcePort: names('SrcPort Source_Port/ICMP_Type'),
    port: names('DstPort Destination_Port/ICMP_Code'),
    severity: names('Priority EventPriority'),
    hash: names('FileSHA256'),
  },
  scale: '4-1',
  // Every file that passes is logged, and its disposition is the verdict.
  skipIf: /^(?!malware$|custom)/i,
  mixed: true,
  hostIsSensor: true,
};
