import type { AlertRole } from '../../model/source';
import { toKeys } from '../fields';

const buildEndpointKeys = (sides: string, parts: string): string[] =>
  toKeys(sides).flatMap((side) => toKeys(parts).flatMap((part) => [side + part, part + side]));

const SOURCE = 'src source attacker orig origin client from';
const TARGET = 'dest dst destination target victim resp server to';
const ADDRESS = 'ip ip_address addr address ipv4 ip_addr ap';
const NAME = 'host hostname host_name name nt_host device device_name asset machine computer fqdn';

/** Names that mean one thing. If a record leaves one of them empty, the next is used. */
export const STANDARD_KEYS: Record<AlertRole, string[]> = {
  time: toKeys(`event_time event_timestamp timestamp time datetime ts alert_time detection_time time_generated
    time_stamp utc_time time_utc timestamp_utc local_time date_and_time epoch unix_time zeit zeitstempel zeitpunkt
    uhrzeit horodatage heure hora`),
  date: toKeys('date event_date alert_date datum fecha'),
  signature: toKeys(`signature alert.signature signature_name sig_name alert_name alert_title rule.name
    rule.description rule_title signature_msg event_name threat threat_name attack_name detection_name qidname qidname_qid signatur`),
  source: [
    ...buildEndpointKeys(SOURCE, ADDRESS),
    ...toKeys('src id.orig_h saddr src_endpoint.ip sip quelle quell_ip'),
    ...buildEndpointKeys('src source', 'mac'),
  ],
  sourceName: buildEndpointKeys('src attacker from', NAME).concat(
    buildEndpointKeys('source', 'host hostname host_name device asset machine computer'),
  ),
  target: [
    ...buildEndpointKeys(TARGET, ADDRESS),
    ...toKeys('dest dst destination id.resp_h daddr dst_endpoint.ip dip ziel ziel_ip'),
    ...buildEndpointKeys('dst dest destination', 'mac'),
  ],
  targetName: buildEndpointKeys('dest dst destination target victim to', NAME),
  host: toKeys('host.ip agent.ip device_ip asset_ip host_address local_ip'),
  hostName: toKeys(
    'host.name host.hostname hostname computer computer_name computer_dns_name device_name asset_name device_dns_name',
  ),
  port: [...buildEndpointKeys('dest dst destination target server', 'port'), ...toKeys('dport dpt id.resp_p zielport')],
  sourcePort: [...buildEndpointKeys('src source attacker client', 'port'), ...toKeys('sport spt id.orig_p quellport')],
  severity: toKeys(
    'severity alert.severity alert_severity rule.level severity_label severity_name priority event.severity urgency schweregrad',
  ),
  count: toKeys('cnt event_count repeat_count alert_count'),
  technique: toKeys(`technique technique_id techniques threat.technique.id mitre_technique mitre_technique_id
    mitre_techniques mitre_id rule.mitre.id attack_id attack_technique attack_techniques mitre_attack_techniques
    sub_techniques threat.technique.subtechnique.id`),
  tactic: toKeys(
    'tactic tactics tactic_id threat.tactic.id threat.tactic.name mitre_tactic mitre_tactics rule.mitre.tactic mitre_attack_tactics',
  ),
  class: toKeys(
    'category alert.category classification classtype rule.category rule.groups rule.tags categories kategorie',
  ),
  cve: toKeys('cve cves cve_id vulnerability.id'),
  // The account that was acted on comes first, since an alert without a device is about that one.
  account: [
    ...buildEndpointKeys('target dest dst destination', 'user user_name account'),
    ...toKeys(`user users user_name account accounts account_name account_upn user_principal_name upn sam_account_name
      logon_user login_name user_account usr_name duser benutzer benutzername konto`),
    ...buildEndpointKeys('src source subject actor client', 'user user_name account'),
    ...toKeys('suser initiating_process_account_name'),
  ],
  mailbox: toKeys(`mailbox recipient recipients recipient_address recipient_email_address email_to mail_to email
    email_address user_email sender sender_address sender_from_address email_from mail_from`),
  file: toKeys(`file files file_name file_path fname image image_path image_loaded target_filename process process_name
    process_path process.executable new_process_name exe executable parent_image parent_process parent_process_name
    source_image target_image initiating_process_file_name attachment attachment_name datei dateiname`),
  hash: ['', 'file', 'filehash', 'hash', 'process', 'processhash', 'initiatingprocess'].flatMap((owner) =>
    toKeys('sha256 sha1 md5 sha512 hash hashes').map((hash) => owner + hash),
  ),
  domain: toKeys(`domain domains domain_name dns_query query_name dns.question.name rrname sni tls.sni http.hostname
    http_host url.domain remote_domain`),
  url: toKeys('url urls uri url.full url.original request_url remote_url http.url'),
};

/** What some logs give beside a local and a remote address. */
export const DIRECTION_KEYS = toKeys('direction connection_direction network_direction traffic_direction');

export const ZONE_KEYS = toKeys('timezone tz dtz utc_offset event.timezone');

/** Names that often mean something else, but show that a row is a header. */
const AMBIGUOUS_KEYS = toKeys(`start_time start first_seen created_at created detected occurred received_at receive_time
  when last_seen alert msg rule title name event alarm detection attack finding event_type alert_type summary message
  description meldung type label signature_id sid rule_id source attacker from origin client remote_ip target victim to
  server ip ip_address address host device asset machine endpoint system node port level sev risk prio class tags`);

export const ALERT_KEYS = new Set([...Object.values(STANDARD_KEYS).flat(), ...AMBIGUOUS_KEYS]);
