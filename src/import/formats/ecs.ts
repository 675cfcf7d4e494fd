// Elastic Common Schema: Elastic Security, Filebeat, Security Onion and Malcolm, as JSON or as Kibana's CSV.
import { mergeSlotKeys, type AlertFormat } from '../alerts/format';
import { toKeys, toNestedKeys } from '../fields';
import { buildEveKeys, TO_CLIENT } from './suricata';

// For a firewall, `rule.name` is its own rule, so the threats that firewalls name go before it.
const RULE_NAMES = `kibana.alert.rule.name signal.rule.name panw.panos.threat.name fortinet.firewall.attack
  fortinet.firewall.virus rule.name suricata.eve.alert.signature zeek.notice.note notice.note`;
const ECS_FIELD = /(?:^|\.)(?:source\.ip|destination\.ip|host\.name|ecs\.version|kibana\.alert)/;

/** Security Onion keeps the event that a Sigma rule found under `event_data`. */
const toEventKeys = (list: string): string[] => toNestedKeys('event_data .', list);

export const ecsFormat: AlertFormat = {
  id: 'ecs',
  matches: ({ has, fields }) =>
    has(`timestamp event.kind|${RULE_NAMES.split(/\s+/).join('|')}`) && fields.some((field) => ECS_FIELD.test(field)),
  keys: mergeSlotKeys(
    { severity: toKeys('kibana.alert.severity signal.rule.severity event.severity_label') },
    buildEveKeys('suricata.eve suricata'),
    {
      // A detection rule runs some minutes after the event that it finds.
      time: [...toKeys('kibana.alert.original_time signal.original_time'), ...toEventKeys('@timestamp')],
      kind: toKeys('event.kind'),
      signature: toKeys(RULE_NAMES),
      otherwise: toKeys('rule.description message event.action'),
      source: toEventKeys('source.ip source.address client.ip source.mac'),
      target: toEventKeys('destination.ip destination.address server.ip destination.mac'),
      host: toEventKeys('host.ip agent.ip'),
      hostName: toEventKeys('host.name host.hostname agent.name'),
      sourcePort: toEventKeys('source.port'),
      port: toEventKeys('destination.port'),
      severity: toKeys('rule.level rule.severity event.severity severity log.level'),
      sensor: toKeys('suricata.eve.event_type event.dataset event.module'),
      technique: [
        ...toNestedKeys('. kibana.alert.rule signal.rule', 'threat.technique.id threat.technique.subtechnique.id'),
        // Security Onion keeps Suricata's `alert` as `rule`.
        ...toKeys('rule.metadata.mitre_technique_id'),
      ],
      tactic: toKeys(
        'threat.tactic.id threat.tactic.name kibana.alert.rule.threat.tactic.id rule.metadata.mitre_tactic_id',
      ),
      class: toKeys('rule.category rule.tags kibana.alert.rule.tags'),
      cve: toKeys('vulnerability.id rule.metadata.cve'),
      account: toEventKeys('user.target.name destination.user.name user.name source.user.name client.user.name'),
      mailbox: toEventKeys('email.to.address email.from.address user.email'),
      file: toEventKeys('file.name file.path process.name process.executable process.parent.name dll.name'),
      hash: toNestedKeys('file.hash process.hash dll.hash event_data.process.hash', 'sha256 sha1 md5'),
      domain: toEventKeys('dns.question.name url.domain destination.domain tls.client.server_name'),
      url: toEventKeys('url.full url.original'),
    },
  ),
  scales: { 'suricata.eve.alert.severity': '4-1', 'suricata.alert.severity': '4-1' },
  // Filebeat copies these sensors' own numbers into `event.severity`.
  fallingIf: /^(?:alert|suricata|suricata\.eve|snort.*)$/,
  alertIf: /alert|signal/,
  answerIf: TO_CLIENT,
  mixed: true,
  hostIsSensor: false,
};
