// Technique ids are from MITRE ATT&CK® v19, © The MITRE Corporation. The kinds and their traits are ours.
import type { Tactic } from './tactics';

/**
 * What a threat does to its target.
 * `probe` only looks. `attempt` may get in. `delivery` hands over something that must still be run. `entry` gets in.
 * `action` is what someone does who is already in control of the acting device.
 */
export type Effect = 'probe' | 'attempt' | 'delivery' | 'entry' | 'action' | 'none';

/** `dual` is what administrators do too. `odd` is an anomaly with no known intent. */
export type Intent = 'hostile' | 'suspect' | 'dual' | 'odd' | 'routine';

export interface ThreatKind {
  name: string;
  intent: Intent;
  effect: Effect;
  tactic?: Tactic;
  /** The first is the one that stands for the kind. */
  techniques?: string;
  /** It is aimed at a controller. A `change` of program, firmware or mode is never greyed on a real one. */
  control?: 'read' | 'command' | 'change';
}

type KindRow = [
  name: string,
  intent: Intent,
  effect: Effect,
  tactic?: Tactic,
  techniques?: string,
  control?: ThreatKind['control'],
];

// prettier-ignore
const KIND_TABLE = {
  'scan': ['Scanning', 'suspect', 'probe', 'discovery', 'T1046 T1018 T0846 T0840'],
  'vulnerability-scan': ['Vulnerability scanning', 'hostile', 'probe', 'reconnaissance', 'T1595'],
  'fuzzing': ['Fuzzing', 'hostile', 'probe', 'reconnaissance', 'T1595.002'],
  'resource-discovery': ['Resource discovery', 'suspect', 'probe', 'reconnaissance', 'T1595.003'],
  'reconnaissance': ['Reconnaissance', 'dual', 'probe', 'reconnaissance'],
  'staging': ['Staging of tools', 'dual', 'none', 'resource-development'],
  'phishing': ['Phishing', 'hostile', 'delivery', 'initial-access', 'T1566 T1534 T0865'],
  'drive-by': ['Drive-by download', 'hostile', 'delivery', 'initial-access', 'T1189 T0817'],
  'removable-media': ['Removable media', 'dual', 'delivery', 'initial-access', 'T1091 T1200 T0847 T0864'],
  'web-exploit': ['Web exploitation', 'hostile', 'entry', 'initial-access', 'T1190 T0819'],
  'exploit': ['Exploitation', 'hostile', 'entry', 'lateral-movement', 'T1210 T0866'],
  'brute-force': ['Password guessing', 'suspect', 'attempt', 'credential-access', 'T1110 T1621'],
  'default-password': ['Default password', 'hostile', 'entry', 'lateral-movement', 'T1694 T1078.001 T0812 T0891'],
  'insider': ['Misused account', 'suspect', 'entry', 'initial-access', 'T1078.002'],
  'login': ['Login', 'dual', 'entry', 'initial-access', 'T1078 T1133 T0859 T0822'],
  'access': ['Initial access', 'suspect', 'entry', 'initial-access'],
  'remote-login': ['Remote login', 'dual', 'entry', 'lateral-movement', 'T1021 T0886'],
  'remote-execution': ['Remote execution', 'suspect', 'entry', 'lateral-movement', 'T1021.002 T1021.003 T1021.006 T1570 T0867'],
  'lateral-movement': ['Lateral movement', 'suspect', 'entry', 'lateral-movement'],
  'script': ['Script or command', 'dual', 'action', 'execution', 'T1059 T1047 T0807 T0853'],
  'hidden-script': ['Obfuscated script', 'hostile', 'action', 'execution', 'T1059.001'],
  'malware': ['Malware', 'hostile', 'action', 'execution', 'T1204.002 T1203'],
  'execution': ['Execution', 'dual', 'action', 'execution'],
  'web-shell': ['Web shell', 'hostile', 'entry', 'persistence', 'T1505.003'],
  'persistence': ['Persistence', 'suspect', 'action', 'persistence'],
  'elevation': ['Privileged command', 'dual', 'action', 'privilege-escalation', 'T1548.003'],
  'privilege-escalation': ['Privilege escalation', 'hostile', 'action', 'privilege-escalation'],
  'log-clearing': ['Log clearing', 'hostile', 'action', 'defense-impairment', 'T1685.005 T1685.006 T1070.001 T1070.002 T0872'],
  'defense-impairment': ['Defences disabled', 'hostile', 'action', 'defense-impairment'],
  'stealth': ['Evasion', 'dual', 'action', 'stealth'],
  'credential-theft': ['Credential theft', 'hostile', 'action', 'credential-access', 'T1003 T1555 T1558'],
  'man-in-the-middle': ['Man in the middle', 'hostile', 'action', 'credential-access', 'T1557 T0830'],
  'credential-access': ['Credential access', 'suspect', 'action', 'credential-access'],
  'discovery': ['Discovery', 'dual', 'probe', 'discovery'],
  'collection': ['Collection', 'suspect', 'action', 'collection'],
  'reverse-shell': ['Reverse shell', 'hostile', 'action', 'command-and-control', 'T1095'],
  'tool-download': ['Tool download', 'suspect', 'action', 'command-and-control', 'T1105'],
  'command-and-control': ['Command and control', 'hostile', 'action', 'command-and-control', 'T1071 T0869'],
  'exfiltration': ['Exfiltration', 'hostile', 'action', 'exfiltration', 'T1041'],
  'ransomware': ['Ransomware', 'hostile', 'action', 'impact', 'T1486'],
  'denial-of-service': ['Denial of service', 'hostile', 'action', 'impact', 'T1498 T1499 T0814'],
  'tampering': ['Tampering with data', 'suspect', 'action', 'impact', 'T1565'],
  'physical-effect': ['Physical effect', 'hostile', 'action', 'impact', 'T0831'],
  'mining': ['Cryptocurrency mining', 'hostile', 'action', 'impact', 'T1496'],
  'shutdown': ['Shutdown or removal', 'dual', 'action', 'impact', 'T1529 T1489 T1531'],
  'impact': ['Destructive action', 'hostile', 'action', 'impact'],
  'device-discovery': ['Controller discovery', 'dual', 'probe', 'discovery', 'T0888', 'read'],
  'process-read': ['Process read', 'routine', 'probe', 'collection', 'T0801 T0861 T0868 T0877', 'read'],
  'program-upload': ['Program upload', 'dual', 'action', 'collection', 'T0845', 'read'],
  'control-command': ['Control command', 'suspect', 'action', 'impair-process-control', 'T1692.001 T0855 T0836 T0806 T0831 T1692', 'command'],
  'false-data': ['False data', 'suspect', 'action', 'impair-process-control', 'T1692.002 T0856'],
  'inhibit-response': ['Alarms or messages blocked', 'suspect', 'action', 'inhibit-response-function', 'T0878 T0838'],
  'program-download': ['Program download', 'dual', 'action', 'lateral-movement', 'T0843 T0889 T0821', 'change'],
  'firmware-change': ['Firmware change', 'suspect', 'action', 'inhibit-response-function', 'T1693 T0800 T0839 T0857', 'change'],
  'mode-change': ['Stop or mode change', 'hostile', 'action', 'execution', 'T0858 T0816', 'change'],
  'anomaly': ['Anomaly', 'odd', 'none'],
  'listed-address': ['Traffic from a listed address', 'odd', 'probe'],
  'unknown': ['Not recognised', 'odd', 'none'],
  'failed-login': ['Failed login', 'routine', 'attempt'],
  'protocol-error': ['Protocol error', 'odd', 'none'],
  'routine': ['Policy or routine event', 'routine', 'none'],
} satisfies Record<string, KindRow>;

export type KindId = keyof typeof KIND_TABLE;

export const KIND_IDS = Object.keys(KIND_TABLE) as KindId[];

export const KINDS = Object.fromEntries(
  Object.entries<KindRow>(KIND_TABLE).map(([id, [name, intent, effect, tactic, techniques, control]]) => [
    id,
    { name, intent, effect, tactic, techniques, control },
  ]),
) as Record<KindId, ThreatKind>;

/** The kind for an alert that names only its tactic, or a technique with no kind of its own. */
export const KIND_BY_TACTIC: Record<Tactic, KindId> = {
  reconnaissance: 'reconnaissance',
  'resource-development': 'staging',
  'initial-access': 'access',
  execution: 'execution',
  persistence: 'persistence',
  'privilege-escalation': 'privilege-escalation',
  stealth: 'stealth',
  'defense-impairment': 'defense-impairment',
  'credential-access': 'credential-access',
  discovery: 'discovery',
  'lateral-movement': 'lateral-movement',
  collection: 'collection',
  'command-and-control': 'command-and-control',
  exfiltration: 'exfiltration',
  'inhibit-response-function': 'inhibit-response',
  'impair-process-control': 'control-command',
  impact: 'impact',
};
