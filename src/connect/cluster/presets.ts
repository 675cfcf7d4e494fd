import type { ClusterQuery } from '../../model/feed';
import type { SeverityScale } from '../../model/source';

/** The parts of an alert that tell bursts apart, and those that describe a signature. */
export const KEY_ROLES = ['signature', 'source', 'target', 'host_ip', 'host_name', 'severity'] as const;
export const HINT_ROLES = ['technique', 'tactic', 'class', 'cve'] as const;
export type ClusterRole = 'time' | 'kind' | 'port' | (typeof KEY_ROLES)[number] | (typeof HINT_ROLES)[number];

/** For each part, the fields that may hold it, best first. */
export const PRESETS: Record<
  ClusterQuery['preset'],
  { scale?: SeverityScale; fields: Partial<Record<ClusterRole, string>> }
> = {
  ecs: {
    fields: {
      time: '@timestamp',
      kind: 'event.kind',
      signature: 'kibana.alert.rule.name signal.rule.name rule.name suricata.eve.alert.signature zeek.notice.note',
      source: 'source.ip source.address client.ip',
      target: 'destination.ip destination.address server.ip',
      host_name: 'host.name host.hostname agent.name',
      port: 'destination.port',
      severity: 'kibana.alert.severity signal.rule.severity event.severity_label rule.level event.severity',
      technique: 'threat.technique.id kibana.alert.rule.threat.technique.id',
      tactic: 'threat.tactic.id kibana.alert.rule.threat.tactic.id',
      class: 'rule.category',
      cve: 'vulnerability.id',
    },
  },
  wazuh: {
    scale: '0-15',
    fields: {
      time: 'timestamp @timestamp',
      signature: 'rule.description',
      source: 'data.srcip data.src_ip data.win.eventdata.ipAddress data.win.eventdata.sourceIp',
      target: 'data.dstip data.dest_ip data.win.eventdata.destinationIp',
      host_ip: 'agent.ip',
      host_name: 'predecoder.hostname data.win.system.computer agent.name',
      port: 'data.dstport data.dest_port',
      severity: 'rule.level',
      technique: 'rule.mitre.id',
      tactic: 'rule.mitre.tactic',
      class: 'rule.groups data.alert.category',
      cve: 'rule.cve data.vulnerability.cve',
    },
  },
  suricata: {
    scale: '4-1',
    fields: {
      time: 'timestamp @timestamp',
      signature: 'alert.signature',
      source: 'src_ip',
      target: 'dest_ip',
      port: 'dest_port',
      severity: 'alert.severity',
      technique: 'alert.metadata.mitre_technique_id',
      tactic: 'alert.metadata.mitre_tactic_id',
      class: 'alert.category',
      cve: 'alert.metadata.cve',
    },
  },
};
