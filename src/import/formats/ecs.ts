// Elastic Common Schema: Elastic Security, Filebeat, Security Onion and Malcolm, as JSON or as Kibana's CSV.
import { joinKeys, type AlertFormat } from '../alerts/format';
import { names, under } from '../fields';
import { eveKeys, TO_CLIENT } from './suricata';

// For a firewall, `rule.name` is its own rule, so the threats that firewalls name go before it.
const RULE_NAMES = `kibana.alert.rule.name signal.rule.name panw.panos.threat.name fortinet.firewall.attack
  fortinet.firewall.virus rule.name suricata.eve.alert.signature zeek.notice.note notice.note`;
const ECS_FIELD = /(?:^|\.)(?:source\.ip|destination\.ip|host\.name|ecs\.version|kibana\.alert)/;

/** Security Onion keeps the event that a Sigma rule found under `event_data`. */
const event = (list: string): string[] => under('event_data .', list);

export const ecs: AlertFormat = {
  id: 'ecs',
  matches: ({ has, fields }) =>
    has(`timestamp event.kind|${RULE_NAMES.split(/\s+/).join('|')}`) && fields.some((field) => ECS_FIELD.test(field)),
  keys: joinKeys(
    { severity: names('kibana.alert.severity signal.rule.severity event.severity_label') },
    eveKeys('suricata.eve suricata'),
    {
      // A detection rule runs some minutes after the event that it finds.
      time: [...names('kibana.alert.original_time signal.original_time'), ...event('@timestamp')],
      kind: names('event.kind'),
      signature: names(RULE_NAMES),
      otherwise: names('rule.description message event.action'),
      source: event('source.ip source.address client.ip source.mac'),
      target: event('destination.ip destination.address server.ip destination.mac'),
      host: event('host.ip agent.ip'),
      hostName: event('host.name host.hostname agent.name'),
      sourcePort: event('source.port'),
      port: event('destination.port'),
      severity: names('rule.level rule.severity event.severity severity log.level'),
      sensor: names('suricata.eve.event_type event.dataset event.module'),
      technique: [
        ...under('. kibana.alert.rule signal.rule', 'threat.technique.id threat.technique.subtechnique.id'),
        // Security Onion keeps Suricata's `alert` as `rule`.
        ...names('rule.metadata.mitre_technique_id'),
      ],
      tactic: names(
        'threat.tactic.id threat.tactic.name kibana.alert.rule.threat.tactic.id rule.metadata.mitre_tactic_id',
      ),
      class: names('rule.category rule.tags kibana.alert.rule.tags'),
      cve: names('vulnerability.id rule.metadata.cve'),
      account: event('user.target.name destination.user.name user.name source.user.name client.user.name'),
      mailbox: event('email.to.address email.from.address user.email'),
      file: event('file.name file.path process.name process.executable process.parent.name dll.name'),
      hash: under('file.hash process.hash dll.hash event_data.process.hash', 'sha256 sha1 md5'),
      domain: event('dns.question.name url.domain destination.domain tls.client.server_name'),
      url: event('url.full url.original'),
    },
  ),
  scales: { 'suricata.eve.alert.severity': '4-1', 'suricata.alert.severity': '4-1' },
  // Filebeat copies these sensors' own numbers into `event.severity`.
  fallingIf: /^(?:alert|suricata|suricata\.eve|snort.*)$/,
  alertIf: /alert|signal/,
  answerIf: TO_CLIENT,
  mixed: true,
};
