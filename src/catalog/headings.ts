// The headings with which Emerging Threats, Snort and Suricata start their rules' names.
import { vocabulary } from './vocabulary';

/** An exporter may put two words of its own before the heading. */
const heading = (alternatives: string): string => `^(?:\\w+ ){0,2}(?:${alternatives})`;
const EMERGING = '(?:et|etpro|gpl)';

export const HEADINGS = vocabulary([
  ['mining', heading(`${EMERGING} coinminer`)],
  ['routine', `${heading(`${EMERGING} malware`)} (?:.+ )?(?:adware|pu[ap]|toolbar)`],
  [
    'command-and-control',
    `${heading(`${EMERGING} (?:mobile )?(?:malware|trojan)`)} .+ (?:check ?in|call ?back|domain|sni)|${heading('et ja3|malware backdoor')}`,
  ],
  ['malware', heading(`${EMERGING} (?:(?:mobile )?malware|trojan|worm)|malware (?:other|tools)`)],
  [
    'scan',
    `${heading(`${EMERGING} scan|indicator scan`)}|portmap ~ (?:listing|request)|version (?:attempt|query|request|probe)`,
  ],
  ['web-exploit', heading(`${EMERGING} web (?:server|client)|server (?:apache|iis)`)],
  [
    'exploit',
    heading(
      `${EMERGING} (?:exploit|shellcode)|indicator shellcode|os (?:windows|linux)|(?:file|browser) (?:office|pdf|flash|java|image|multimedia|ie|chrome|firefox|plugins)|server (?:other|samba|mail|mysql|mssql|oracle)`,
    ),
  ],
  ['reverse-shell', heading(`${EMERGING} attack response|attack responses`)],
  [
    'protocol-error',
    '^(?:\\w+ alert )?suricata (?:stream|tls|https?2?|smtp|dns|smb|tcp|udp|icmp*|ipv[46]|frag|applayer|ftp|ssh|ike|krb5|quic|nfs|dhcp|snmp)|^weird|^(?:http inspect|stream (?:tcp|ip)|spp \\w+)',
  ],
  ['exploit', `${heading(EMERGING)} (?!info|policy)(?:.+ )?cve \\d+`],
  [
    'anomaly',
    heading(
      `${EMERGING} (?:hunting|dns|dyn dns|current events|ftp|snmp|netbios|rpc|misc)|indicator (?:compromise|obfuscation)`,
    ),
  ],
  [
    'routine',
    heading(
      `${EMERGING} (?:info|policy|games|chat|p2p|user agents|icmp info|adware|inappropriate|file sharing)|policy (?:other|social|multimedia|spam)|pua (?:p2p|toolbars|adware|other)|app detect|file identify|protocol icmp`,
    ),
  ],
]);
