// Single words and loose phrases that often mean one thing but not always. They count when the core is silent and the
// classifier agrees or abstains.
import { compileWordPattern, compileVocabulary } from './vocabulary';

export const HINTS = compileVocabulary([
  [
    'exploit',
    'exploit*(?! (?:guard|protection))|overflow|(?<!power )shell ?code|rce|remote code execution|cve \\d{4} \\d+|auth* bypass|print ?nightmare|worm',
  ],
  ['command-and-control', 'backdoor*|implant|rat|zombie|(?<!agent )check ?in(?! fail)|call ?backs?'],
  [
    'malware',
    `(?<!anti )(?:malware|virus|spyware)(?! (?:protection|filter|scan))|trojan*|rootkit|infect*|stealer|dropper|hack ?tool|malicious (?:file|process|code|activity)`,
  ],
  ['credential-theft', 'lsass'],
  ['hidden-script', '(?:suspicious|malicious|obfuscated|encoded) (?:\\w+ )?(?:power ?shell|scripts?)'],
  ['reverse-shell', 'netcat|ncat|interactive shell'],
  ['persistence', 'sched* (?:task|job)*|task scheduler|cron'],
  ['scan', 'scan(?:s|ner|ning|ned)?|sweep*|prob(?:e|es|ing)|half open'],
  ['discovery', 'recon(?:naissance)?|fingerprint*|ping|traceroute'],
  ['collection', 'sniff*|promiscuous'],
  ['elevation', 'sudo|su to|runas|changed uid|switch* user|root (?:shell|session)|special privileges'],
  [
    'anomaly',
    `anomal*|unusual|deviat*|outlier|abnormal|entropy|first time|never seen|out of (?:expected )?range|baseline|^(?:\\w+ )?new|broadcast storm`,
  ],
  [
    'failed-login',
    `(?:log ?[io]n|auth(?:entication)?|sign ?in|password) ~ (?:fail*|denied|reject*|invalid|incorrect)
    (?:fail*|invalid|bad|wrong|incorrect|unsuccessful|non ?existent) ~ (?:log ?[io]n*|auth(?:enticat*)?|sign ?in|password|user)`,
  ],
  [
    'routine',
    `outdated|obsolete|deprecated|expired|self signed|end of life|retransmi*|clear ?text|plain ?text|public community|community string|p2p|torrent
    (?:compliance|hardening) check|vulnerable (?:software|package|version)|(?:patch|update) (?:is )?(?:available|missing)
    package management|policy violation|informational|invalid server cert|heartbeat|keep ?alive|log ?out|agent (?:started|stopped|disconnected)`,
  ],
  [
    'remote-login',
    'rdp|remote desktop|mstsc|terminal serv*|vnc|rlogin|telnet*|ssh|interactive (?:remote )?session|remote (?:interactive|log ?[io]n|session|access(?! (?:tool|software)))',
  ],
  [
    'login',
    'log ?[io]n|logged [io]n|sign ?in|authenticat* ~ (?:succe*|accepted)|succe* auth*|session opened|vpn ~ (?:session|connect*)',
  ],
  ['tool-download', 'wget|curl|tftp|downloader|stager|download ?(?:file|string|cradle)|(?:web|file) download'],
  ['script', 'power ?shell|[cw]script|cmd exe|wmic|bash|command line|script ~ (?:run|exec*)'],
  ['shutdown', 'shut ?down|reboot*'],
  [
    'protocol-error',
    'invalid|malformed|illegal|exception|errors?|checksum|truncated|unable to|timeout|mismatch|out of (?:window|order)|non compliant',
  ],
]);

/** Words that make a step hostile, whichever tactic it serves. */
export const MALICIOUS_WORDS =
  compileWordPattern(`(?<!anti )(?:malware|virus|spyware)(?! (?:protection|filter|scan|policy|db|database|definitions?|signatures? (?:update|version)*))|trojan*|rootkit|backdoor*|implant|worm|stealer|dropper
  hack ?tool|malicious|exploit*(?! (?:guard|protection))|(?<!power )shell ?code|rce|overflow|(?:process|dll|thread) (?:inject*|hollow*)`);
