// https://docs.suricata.io/en/latest/output/eve/eve-json-format.html
import type { AlertFormat } from '../alerts/format';
import { names } from '../fields';

export const suricata: AlertFormat = {
  id: 'suricata-eve',
  // The first alert may come after thousands of other events.
  matches: (has, layout) =>
    has('alert.signature') ||
    (layout.id !== 'csv' && !has('signature') && (has('event_type flow_id') || has('event_type stats.uptime'))),
  keys: {
    time: names('timestamp time'),
    signature: names('alert.signature'),
    source: names('src_ip'),
    target: names('dest_ip'),
    sourceName: [],
    targetName: [],
    severity: names('alert.severity'),
    technique: names('alert.metadata.mitre_technique_id'),
    tactic: names('alert.metadata.mitre_tactic_id'),
    class: names('alert.category'),
    cve: names('alert.metadata.cve'),
    account: names('smb.ntlmssp.user krb5.cname'),
    mailbox: names('email.to smtp.rcpt_to email.from smtp.mail_from'),
    file: names('smb.filename email.attachment'),
    hash: names('files.sha256 files.sha1 files.md5'),
    domain: names('http.hostname tls.sni dns.query.rrname dns.queries.rrname dns.rrname'),
  },
  scale: '4-1',
  mixed: true,
  hostIsSensor: true,
};
