// Wazuh's alerts.json, its indexer's documents and its dashboard's CSV.
import { joinKeys, type AlertFormat } from '../alerts/format';
import { names } from '../fields';
import { showing } from '../shape';
import { eveKeys, TO_CLIENT } from './suricata';
import { windowsKeys } from './windows';

export const wazuh: AlertFormat = {
  id: 'wazuh',
  matches: showing('rule.description rule.level agent.name', 'rule.description agent.id full_log'),
  // Every alert of Suricata's has the same level here, so its own priority goes first.
  keys: joinKeys(eveKeys('data'), windowsKeys('data.win.eventdata'), {
    time: names('data.win.system.systemTime timestamp time'),
    signature: names('rule.description'),
    source: names('data.srcip data.src_ip src_ip source.ip'),
    target: names('data.dstip data.dest_ip dst_ip dest_ip destination.ip'),
    sourceName: [],
    targetName: [],
    host: names('agent.ip'),
    // An agent's name is whatever it enrolled under. The log line knows the host's.
    hostName: names('predecoder.hostname data.win.system.computer agent.name'),
    sourcePort: names('data.srcport data.src_port src_port'),
    port: names('data.dstport data.dest_port dst_port dest_port'),
    severity: names('rule.level'),
    technique: names('rule.mitre.id mitre_id'),
    tactic: names('rule.mitre.tactic mitre_tactic'),
    class: names('rule.groups'),
    cve: names('rule.cve data.vulnerability.cve'),
    account: names('data.dstuser data.srcuser data.audit.acct data.office365.UserId'),
    file: names('syscheck.path data.audit.exe data.virustotal.source.file'),
    hash: names('syscheck.sha256_after syscheck.sha1_after syscheck.md5_after data.virustotal.source.sha1'),
    url: names('data.url'),
  }),
  scale: '0-15',
  scales: { 'data.alert.severity': '4-1' },
  answerIf: TO_CLIENT,
};
