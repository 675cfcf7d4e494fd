// https://docs.suricata.io/en/latest/output/eve/eve-json-format.html
import type { AlertFormat, SlotKeys } from '../alerts/format';
import { toKeys, toNestedKeys } from '../fields';

/** What other tools keep of an EVE record, below any of these paths. */
export const buildEveKeys = (paths: string) =>
  ({
    direction: toNestedKeys(paths, 'direction'),
    client: toNestedKeys(paths, 'flow.src_ip'),
    victim: toNestedKeys(paths, 'alert.target.ip'),
    severity: toNestedKeys(paths, 'alert.severity'),
    technique: toNestedKeys(paths, 'alert.metadata.mitre_technique_id'),
    tactic: toNestedKeys(paths, 'alert.metadata.mitre_tactic_id'),
    class: toNestedKeys(paths, 'alert.category'),
    cve: toNestedKeys(paths, 'alert.metadata.cve'),
    account: toNestedKeys(paths, 'smb.ntlmssp.user krb5.cname'),
    mailbox: toNestedKeys(paths, 'email.to smtp.rcpt_to email.from smtp.mail_from'),
    file: toNestedKeys(paths, 'smb.filename email.attachment'),
    hash: toNestedKeys(paths, 'files.sha256 files.sha1 files.md5'),
    domain: toNestedKeys(paths, 'http.hostname tls.sni dns.query.rrname dns.queries.rrname dns.rrname'),
    url: toNestedKeys(paths, 'http.url'),
  }) satisfies SlotKeys;

export const TO_CLIENT = /^to_client$/;

export const suricataFormat: AlertFormat = {
  id: 'suricata-eve',
  // The first alert may come after thousands of other events.
  matches: ({ has, syntax }) =>
    has('alert.signature') || (syntax !== 'csv' && !has('signature') && has('event_type flow_id|stats.uptime')),
  keys: {
    ...buildEveKeys('.'),
    time: toKeys('timestamp time'),
    subkind: toKeys('event_type'),
    signature: toKeys('alert.signature alert.signature_id'),
    source: toKeys('src_ip'),
    target: toKeys('dest_ip'),
    sourceName: [],
    targetName: [],
    hostName: toKeys('host'),
  },
  scale: '4-1',
  // A record of a dropped packet repeats its alert. Any other that has a signature is one, whatever a SIEM put here.
  skipIf: /^(?:drop|packet)$/,
  answerIf: TO_CLIENT,
  mixed: true,
  hostIsSensor: true,
};
