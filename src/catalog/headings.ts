// The headings with which Emerging Threats, Snort and Suricata start their rules' names.
import { compileVocabulary } from './vocabulary';

/** An exporter may put two words of its own before the heading. */
const matchHeading = (alternatives: string): string => `^(?:\\w+ ){0,2}(?:${alternatives})`;
const EMERGING = '(?:et|etpro|gpl)';

export const HEADINGS = compileVocabulary([
  ['mining', matchHeading(`${EMERGING} coinminer`)],
  ['routine', `${matchHeading(`${EMERGING} malware`)} (?:.+ )?(?:adware|pu[ap]|toolbar)`],
  [
    'command-and-control',
    `${matchHeading(`${EMERGING} (?:mobile )?(?:malware|trojan)`)} .+ (?:check ?in|call ?back|domain|sni)|${matchHeading('et ja3|malware backdoor')}`,
  ],
  ['malware', matchHeading(`${EMERGING} (?:(?:mobile )?malware|trojan|worm)|malware (?:other|tools)`)],
  [
    'scan',
    `${matchHeading(`${EMERGING} scan|indicator scan`)}|portmap ~ (?:listing|request)|version (?:attempt|query|request|probe)`,
  ],
  ['web-exploit', matchHeading(`${EMERGING} web (?:server|client)|server (?:apache|iis)`)],
  [
    'exploit',
    matchHeading(
      `${EMERGING} (?:exploit|shellcode)|indicator shellcode|os (?:windows|linux)|(?:file|browser) (?:office|pdf|flash|java|image|multimedia|ie|chrome|firefox|plugins)|server (?:other|samba|mail|mysql|mssql|oracle)`,
    ),
  ],
  ['reverse-shell', matchHeading(`${EMERGING} attack response|attack responses`)],
  [
    'protocol-error',
    '^(?:\\w+ alert )?suricata (?:stream|tls|https?2?|smtp|dns|smb|tcp|udp|icmp*|ipv[46]|frag|applayer|ftp|ssh|ike|krb5|quic|nfs|dhcp|snmp)|^weird|^(?:http inspect|stream (?:tcp|ip)|spp \\w+)',
  ],
  ['exploit', `${matchHeading(EMERGING)} (?!info|policy)(?:.+ )?cve \\d+`],
  [
    'anomaly',
    matchHeading(
      `${EMERGING} (?:hunting|dns|dyn dns|current events|ftp|snmp|netbios|rpc|misc)|indicator (?:compromise|obfuscation)`,
    ),
  ],
  [
    'routine',
    matchHeading(
      `${EMERGING} (?:info|policy|games|chat|p2p|user agents|icmp info|adware|inappropriate|file sharing)|policy (?:other|social|multimedia|spam)|pua (?:p2p|toolbars|adware|other)|app detect|file identify|protocol icmp`,
    ),
  ],
]);
