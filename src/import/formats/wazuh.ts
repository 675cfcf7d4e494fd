// Wazuh's alerts.json, its indexer's documents and its dashboard's CSV.
import type { AlertFormat } from '../alerts/format';
import { names } from '../fields';

export const wazuh: AlertFormat = {
  id: 'wazuh',
  matches: (has) => has('rule.description') && (has('rule.level agent.name') || has('agent.id full_log')),
  keys: {
    time: names('timestamp time'),
    signature: names('rule.description'),
    source: names('data.srcip data.src_ip data.win.eventdata.ipAddress data.win.eventdata.sourceIp src_ip source.ip'),
    target: names('data.dstip data.dest_ip data.win.eventdata.destinationIp dst_ip dest_ip destination.ip'),
    sourceName: [],
    targetName: [],
    host: names('agent.ip'),
    // An agent's name is whatever it enrolled under. The log line knows the host's.
    hostName: names('predecoder.hostname data.win.system.computer agent.name'),
    port: names('data.dstport data.dest_port data.win.eventdata.destinationPort dst_port dest_port'),
    sourcePort: names('data.srcport data.src_port data.win.eventdata.sourcePort data.win.eventdata.ipPort src_port'),
    severity: names('rule.level'),
    class: names('rule.groups data.alert.category'),
    cve: names('rule.cve data.vulnerability.cve'),
    account: names(`data.dstuser data.win.eventdata.targetUserName data.srcuser data.win.eventdata.user
      data.win.eventdata.subjectUserName data.audit.acct data.office365.UserId`),
    file: names(`syscheck.path data.win.eventdata.image data.win.eventdata.parentImage data.win.eventdata.targetFilename
      data.win.eventdata.newProcessName data.audit.exe data.virustotal.source.file`),
    hash: names(`syscheck.sha256_after syscheck.sha1_after syscheck.md5_after data.win.eventdata.hashes
      data.virustotal.source.sha1 data.virustotal.source.md5`),
    domain: names('data.win.eventdata.queryName data.http.hostname data.tls.sni data.dns.query.rrname'),
    url: names('data.url data.http.url'),
  },
  scale: '0-15',
};
