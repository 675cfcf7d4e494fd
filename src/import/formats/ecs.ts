// Elastic Common Schema: Elastic Security, Filebeat, Security Onion and Malcolm, as JSON or as Kibana's CSV.
import type { AlertFormat } from '../alerts/format';
import { names } from '../fields';

const RULE_NAMES = 'kibana.alert.rule.name signal.rule.name rule.name suricata.eve.alert.signature zeek.notice.note';

export const ecs: AlertFormat = {
  id: 'ecs',
  matches: (has, { fields }) =>
    has('timestamp') &&
    RULE_NAMES.split(' ').some(has) &&
    fields.some((field) => /(?:^|\.)(?:source\.ip|destination\.ip|host\.name|ecs\.version|kibana\.alert)/.test(field)),
  keys: {
    // A detection rule runs some minutes after the event that it finds.
    time: names('kibana.alert.original_time signal.original_time timestamp'),
    signature: names(RULE_NAMES),
    source: names('source.ip source.address client.ip source.mac'),
    target: names('destination.ip destination.address server.ip destination.mac'),
    hostName: names('host.name host.hostname agent.name'),
    severity: names(`kibana.alert.severity signal.rule.severity event.severity_label rule.level rule.severity
      suricata.eve.alert.severity event.severity severity log.level`),
    technique: names('threat.technique.id kibana.alert.rule.threat.technique.id signal.rule.threat.technique.id'),
    tactic: names('threat.tactic.id threat.tactic.name kibana.alert.rule.threat.tactic.id'),
    class: names('rule.category rule.tags kibana.alert.rule.tags'),
    account: names('user.target.name destination.user.name user.name source.user.name client.user.name'),
    mailbox: names('email.to.address email.from.address user.email'),
    file: names('file.name file.path process.name process.executable process.parent.name dll.name'),
    domain: names('dns.question.name url.domain destination.domain tls.client.server_name'),
  },
  mixed: true,
};
