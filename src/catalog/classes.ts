import { compileVocabulary } from './vocabulary';

/** Suricata's and Snort's classes, by name and by description, and Wazuh's groups, that say what a threat is. */
export const SPECIFIC_CLASSES = compileVocabulary([
  ['web-exploit', 'web application attack|sql injection|web attack'],
  [
    'exploit',
    '(?:attempted|successful) (?:admin|user|administrator)|shellcode detect|executable code was detected|exploit attempt',
  ],
  ['drive-by', 'exploit kit'],
  [
    'command-and-control',
    'command and control|domain c2|(?:domain|malware) ~ (?:c2|cnc)|malware cnc|targeted (?:malicious )?activity',
  ],
  ['credential-theft', 'credential theft'],
  ['phishing', 'social engineering'],
  ['default-password', 'default (?:login|username)'],
  ['brute-force', 'authentication failures|brute ?force'],
  ['denial-of-service', 'denial of service|(?:attempted|successful) dos'],
  ['scan', 'network scan|web scan'],
  ['log-clearing', 'logs? cleared'],
  ['ransomware', 'ransomware'],
  ['mining', 'coin mining|crypto ?currency mining'],
]);

/** Classes that rule sets hand out loosely. They count only when the signature's own words say nothing. */
export const VAGUE_CLASSES = compileVocabulary([
  ['malware', 'trojan|rootkit|malware|virus'],
  ['scan', 'recon|information leak|rpc portmap decode|decode of an rpc query'],
  ['failed-login', 'authentication failed|invalid login|login denied|unsuccessful user'],
  ['insider', 'suspicious login|suspicious username'],
  ['login', 'authentication success'],
  ['persistence', 'adduser|addgroup|account changed'],
  ['elevation', 'sudo|su'],
  ['protocol-error', 'protocol command decode|non standard protocol'],
  [
    'anomaly',
    'bad unknown|potentially bad traffic|misc attack|syscheck|rootcheck|web application activity|potentially vulnerable',
  ],
  [
    'routine',
    'not suspicious|policy violation|privacy violation|misc activity|icmp event|tcp connection|unwanted program|pup activity|sca|dpkg|yum',
  ],
]);
