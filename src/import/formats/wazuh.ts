// Wazuh's alerts.json, its indexer's documents and its dashboard's CSV.
import { mergeSlotKeys, type AlertFormat } from '../alerts/format';
import { toKeys } from '../fields';
import { matchAnyFields } from '../shape';
import { buildEveKeys, TO_CLIENT } from './suricata';
import { buildWindowsKeys } from './windows';

export const wazuhFormat: AlertFormat = {
  id: 'wazuh',
  matches: matchAnyFields('rule.description rule.level agent.name', 'rule.description agent.id full_log'),
  // Every alert of Suricata's has the same level here, so its own priority goes first.
  keys: mergeSlotKeys(buildEveKeys('data'), buildWindowsKeys('data.win.eventdata'), {
    time: toKeys('data.win.system.systemTime timestamp time'),
    signature: toKeys('rule.description'),
    source: toKeys('data.srcip data.src_ip src_ip source.ip'),
    target: toKeys('data.dstip data.dest_ip dst_ip dest_ip destination.ip'),
    sourceName: [],
    targetName: [],
    host: toKeys('agent.ip'),
    // An agent's name is whatever it enrolled under. The log line knows the host's.
    hostName: toKeys('predecoder.hostname data.win.system.computer agent.name'),
    sourcePort: toKeys('data.srcport data.src_port src_port'),
    port: toKeys('data.dstport data.dest_port dst_port dest_port'),
    severity: toKeys('rule.level'),
    technique: toKeys('rule.mitre.id mitre_id'),
    tactic: toKeys('rule.mitre.tactic mitre_tactic'),
    class: toKeys('rule.groups'),
    cve: toKeys('rule.cve data.vulnerability.cve'),
    account: toKeys('data.dstuser data.srcuser data.audit.acct data.office365.UserId'),
    file: toKeys('syscheck.path data.audit.exe data.virustotal.source.file'),
    hash: toKeys('syscheck.sha256_after syscheck.sha1_after syscheck.md5_after data.virustotal.source.sha1'),
    url: toKeys('data.url'),
  }),
  scale: '0-15',
  scales: { 'data.alert.severity': '4-1' },
  answerIf: TO_CLIENT,
  hostIsSensor: false,
};
