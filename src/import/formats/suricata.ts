// https://docs.suricata.io/en/latest/output/eve/eve-json-format.html
import type { AlertFormat, SlotKeys } from '../alerts/format';
import { names, under } from '../fields';

/** What other tools keep of an EVE record, below any of these paths. */
export const eveKeys = (paths: string) =>
  ({
    direction: under(paths, 'direction'),
    client: under(paths, 'flow.src_ip'),
    victim: under(paths, 'alert.target.ip'),
    severity: under(paths, 'alert.severity'),
    technique: under(paths, 'alert.metadata.mitre_technique_id'),
    tactic: under(paths, 'alert.metadata.mitre_tactic_id'),
    class: under(paths, 'alert.category'),
    cve: under(paths, 'alert.metadata.cve'),
    account: under(paths, 'smb.ntlmssp.user krb5.cname'),
    mailbox: under(paths, 'email.to smtp.rcpt_to email.from smtp.mail_from'),
    file: under(paths, 'smb.filename email.attachment'),
    hash: under(paths, 'files.sha256 files.sha1 files.md5'),
    domain: under(paths, 'http.hostname tls.sni dns.query.rrname dns.queries.rrname dns.rrname'),
    url: under(paths, 'http.url'),
  }) satisfies SlotKeys;

export const TO_CLIENT = /^to_client$/;

export const suricata: AlertFormat = {
  id: 'suricata-eve',
  // The first alert may come after thousands of other events.
  matches: ({ has, syntax }) =>
    has('alert.signature') || (syntax !== 'csv' && !has('signature') && has('event_type flow_id|stats.uptime')),
  keys: {
    ...eveKeys('.'),
    time: names('timestamp time'),
    subkind: names('event_type'),
    signature: names('alert.signature'),
    source: names('src_ip'),
    target: names('dest_ip'),
    sourceName: [],
    targetName: [],
    hostName: names('host'),
  },
  scale: '4-1',
  // A record of a dropped packet repeats its alert.
  skipIf: /^(?!alert$)/,
  answerIf: TO_CLIENT,
  mixed: true,
  hostIsSensor: true,
};
