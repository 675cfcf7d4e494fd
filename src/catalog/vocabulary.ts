import type { KindId } from './kinds';

/** Patterns over a signature's plain words. The first that matches wins, so the specific come before the general. */
export type Vocabulary = [kind: KindId, pattern: RegExp][];

/** Alternatives split by `|` or a line break. Each starts at a word; it ends at one unless it ends in `*`. */
export function anyOf(alternatives: string): RegExp {
  const parts = alternatives
    .trim()
    .split(/\s*\n\s*/)
    .join('|');
  return new RegExp(`\\b(?:${parts.replaceAll('*', '\\w*').replaceAll(' ~ ', ' (?:\\w+ ){0,4}')})\\b`);
}

export const vocabulary = (entries: [KindId, string][]): Vocabulary =>
  entries.map(([kind, alternatives]) => [kind, anyOf(alternatives)]);

/** General security words. `~` stands for up to four other words. */
export const WORDS = vocabulary([
  ['physical-effect', 'unexplained process|unsafe setpoint|on a compromised controller'],
  [
    'routine',
    `(?:database|signatures?|definitions?|virus db) (?:was |were )?update*|update (?:check|process)|heartbeat
    keep ?alive|log ?(?:off|out)|session closed|agent (?:started|stopped|disconnected)|test (?:alert|rule|event)
    scan (?:started|ended|completed|finished)|backup (?:job )?(?:started|completed|finished)|clock (?:drift|skew)`,
  ],
  [
    'ransomware',
    `ransom*|wanna ?cry|lock ?bit|ryuk|conti|ekans|locker goga|crypto ?lock*|encrypted for impact
    (?:mass|bulk|many|multiple|rapid*|high rate|large number) ~ (?:encrypt*|renam*)|files? (?:being |were )?encrypt*|files renamed
    encrypt* ~ files|shadow cop* ~ delet*|delet* ~ shadow*|vssadmin`,
  ],
  [
    'log-clearing',
    `(?:logs?|audit trail|history|journal|eventlog) ~ (?:clear*|wip*|delet*|eras*|purg*|truncat*|tamper*|emptied)
    (?:clear(?:ed|ing)?|wip*|delet*|eras*|purg*) ~ (?:logs?|history|eventlog)|wevtutil|event (?:id )?1102|timestomp*|indicator removal`,
  ],
  [
    'defense-impairment',
    `(?:antivirus|anti virus|av|edr|defender|firewall|logging|auditing|protection|amsi|sysmon) ~ (?:disabl*|stopped|turned off|tamper*|bypass*|killed)
    (?:disabl*|tamper*|kill*|uninstall*) ~ (?:antivirus|anti virus|av|edr|defender|firewall|logging|auditing|protection|security)`,
  ],
  [
    'credential-theft',
    `lsass|mimikatz|sekurlsa|dc ?sync|kerberoast*|as rep|ntds|secretsdump|hashdump|key ?logg*|lsa secrets
    (?:credentials?|creds?|passwords?|hash(?:es)?|secrets|sam) ~ (?:dump*|theft|steal*|stolen|harvest*|extract*|scrap*|crack*)
    (?:dump*|theft|steal*|harvest*|extract*) ~ (?:credentials?|creds?|passwords?|hash(?:es)?|secrets)|sam (?:hive|database)
    (?:golden|silver) ticket|etc shadow|credential access`,
  ],
  [
    'man-in-the-middle',
    'm(?:an)? ?i(?:n)? ?t(?:he)? ?m(?:iddle)?|adversary in the middle|(?:arp|dns|dhcp|llmnr|nbns|cache) ~ (?:spoof*|poison*)|gratuitous arp|ntlm relay|rogue dhcp|ssl ?strip*|duplicate (?:ip|mac)',
  ],
  ['web-shell', 'web ?shell*|china chopper|(?:php|jsp|aspx?) (?:shell|backdoor)'],
  [
    'privilege-escalation',
    'privilege* ~ (?:escalat*|elevat*)|(?:escalat*|elevation) ~ privilege*|priv ?esc|getsystem|uac bypass|bypass uac|token (?:imperson*|manipul*|theft)|dirty ?(?:cow|pipe)|pwnkit|setuid|added to ~ admin*',
  ],
  [
    'reverse-shell',
    '(?:reverse|bind|connect back|interactive) (?:tcp |https? )?shell|netcat|id check returned root|attack response',
  ],
  [
    'exfiltration',
    `exfil*|data (?:theft|leak*|loss)|dns tunnel*|rclone|dlp
    (?:large|bulk|unusual*|high volume|massive|excessive|big|abnormal*) ~ (?:upload*|outbound (?:data|transfer|volume)|transfer|egress)
    (?:upload*|transfer*|sent|copied) ~ (?:cloud|file shar*|external (?:host|server|site|storage))`,
  ],
  [
    'denial-of-service',
    '[dr]?dos|denial of service|flood*|amplification|slowloris|smurf|teardrop|ping of death|resource exhaustion|(?:packet|traffic|syn|udp|broadcast) storm',
  ],
  [
    'command-and-control',
    `beacon*|c2|c c|cn ?c|command (?:and |n )?control|call ?backs?|call* home|phon* home|check ?in|cobalt ?strike|meterpreter
    sliver|bot ?net*|bot|zombie|implant|rat|dga|backdoor*|covert channel|(?:icmp|ssh|http) tunnel*|tor (?:exit|relay|node|traffic)
    (?:malicious|blacklisted|known bad|rare|newly (?:seen|registered)) (?:ip|domain|host|url|internet|destination)|periodic ~ (?:connection*|traffic|tls|https?)`,
  ],
  [
    'phishing',
    'phish*|spear ?phish*|malspam|mal ?doc|attach(?:ment|ed)*|macros?|malicious (?:link|e ?mail|document)|weaponi[sz]ed|lure|vba|(?:document|link|archive) ~ (?:e ?)?mail|(?:e ?)?mail ~ (?:document|link|archive)',
  ],
  ['drive-by', 'drive ?by|exploit kit|watering hole|malvertis*'],
  [
    'default-password',
    '(?:default|factory|weak|hard ?coded|vendor|well known) ~ (?:credential*|creds|passw*|log[io]n|account)',
  ],
  [
    'brute-force',
    `brute*|spray*|dictionary|credential stuffing|(?:password|login|credential) guess*|guess* ~ password*|hydra|lock(?:ed)? ?out|(?:many|multiple) (?:accounts|users|passwords)
    (?:multiple|many|repeated|excessive|burst of|too many) ~ (?:fail*|invalid (?:user|login|password)*|(?:log[io]n|auth*) attempts)`,
  ],
  [
    'vulnerability-scan',
    'vuln* ~ (?:scan*|probe*|assessment)|nessus|openvas|nikto|qualys|acunetix|nuclei|wpscan|sqlmap|web scan*',
  ],
  ['fuzzing', 'fuzz*'],
  [
    'web-exploit',
    `(?:sql|command|cmd|code|template|ldap|xpath|jndi|ognl|shell|os) ?inject*|sqli|xss|cross site|xxe|ssrf|[lr]fi|file inclusion
    (?:path|directory) traversal|log4(?:j|shell)|shellshock|deseriali*|union select|xp cmdshell|web (?:app* )?(?:attack|exploit*)|web specific apps
    (?:http|web|cgi|php|apache|tomcat|struts) ~ (?:rce|exploit*|code execution)`,
  ],
  [
    'exploit',
    `exploit*|overflow|overrun|shell ?code|rce|(?:remote )?code execution|cve \\d{4} \\d+|ms\\d\\d \\d{3}|eternal ?(?:blue|romance|champion)
    double ?pulsar|blue ?keep|zero ?logon|print ?nightmare|smb ?ghost|use after free|format string|auth* bypass|metasploit|worm`,
  ],
  [
    'remote-execution',
    `ps ?exe(?:c|svc)|pa ?exec|(?:smb|wmi|at|dcom) ?exec|win ?rm|impacket|pass the (?:hash|ticket)|rsh|rexec|admin(?:istrative)? share*|svcctl
    remote* ~ (?:exec*|service (?:creat*|install*|start*)|command|process|task|wmi|power ?shell)|(?:service|wmi|dcom) ~ (?:over|via|through) (?:smb|rpc)|smb ~ (?:pipe|process|service)
    service ~ remotely`,
  ],
  ['lateral-movement', 'lateral*'],
  [
    'tool-download',
    `wget|curl|tftp|certutil|bitsadmin|dropper|downloader|stager|second stage|ingress tool|download ?(?:file|string)|web download
    (?:exe|executables?|binary|binaries|elf|dll|payload|script|tool|pe) ~ (?:download*|fetch*|retriev*|transfer*|pulled)
    (?:download*|fetch*) ~ (?:exe|executables?|binary|elf|dll|payload|script|tool)`,
  ],
  [
    'hidden-script',
    `(?:encoded|obfuscat*|base ?64|hidden|suspicious|malicious) ~ (?:power ?shell|scripts?|command line|shell command)
    (?:power ?shell|scripts?|command) ~ (?:encoded*|obfuscat*|base ?64|hidden|bypass|enc)|invoke expression
    (?:office|word|excel|outlook) ~ (?:spawn*|child|launch*)`,
  ],
  [
    'malware',
    'malware|trojan*|virus|rootkit|infect*|stealer|spyware|process (?:inject*|hollow*)|dll (?:inject*|side ?load*|hijack*)|coin ?min*|crypto ?(?:min|jack)*|malicious (?:file|process|code)|mirai|stuxnet|triton|trisis|industroyer|havex|pipedream|hack ?tool',
  ],
  [
    'persistence',
    `persist*|sched* (?:task|job)*|schtasks|task ~ (?:creat*|regist*|schedul*)|cron(?:tab| ?job)?|auto ?(?:run|start)*|run (?:once )?key|start ?up (?:folder|item|entry|script)
    (?:new|rare) (?:\\w+ )?service (?:was )?(?:install*|creat*)|service (?:was )?(?:install*|creat*)|new (?:local |admin* )?(?:user|account) ~ (?:added|creat*)
    (?:user|account) (?:was )?(?:added|created)|authori[sz]ed keys|wmi (?:event )?subscription|logon script`,
  ],
  ['impact', 'wiper|kill ?disk|(?:disk|mbr|data) ~ (?:wip*|destr*|overwrit*)|deface*|sabotage'],
  [
    'false-data',
    'false data|data injection|(?:spoofed|forged|replayed) ~ (?:values?|readings?|measurement*|reports?|telemetry)|fake notification|replay attack',
  ],
  ['tampering', 'tamper*|data manipulation'],
  [
    'insider',
    'insider*|impossible travel|(?:stolen|compromised|dormant|disabled) (?:account|credential)*|(?:unusual|anomalous|suspicious|unauthori[sz]ed) (?:\\w+ )?(?:log[io]n|sign ?in)',
  ],
  [
    'resource-discovery',
    'dir ?b(?:uster)?|gobuster|forced browsing|discovering resources|resource discovery|forbidden (?:file|directory)|directory (?:index|listing|enum*)|suspicious url|multiple ~ 4\\d\\d',
  ],
  [
    'scan',
    'scan(?:s|ner|ning|ned)?|port ?scan*|nmap|masscan|zmap|sweep*|prob(?:e|es|ing)|recon*|fingerprint*|(?:host|network|service|port) (?:discovery|enumeration)|many ports|half open|banner grab*',
  ],
  [
    'discovery',
    'enumerat*|discover*|whoami|blood ?hound|sharp ?hound|ad ?find|net (?:view|user|group)|zone transfer|snmp ?walk|ping|traceroute',
  ],
  ['collection', 'screen ?(?:shot|capture)*|(?:data|files?) stag*|archive creat*|clipboard|sniff*|promiscuous'],
  ['removable-media', 'usb (?:device|drive|stick|storage|mass)*|removable|mass storage|thumb drive'],
  ['elevation', 'sudo|su to|runas|changed uid|switch* user|root (?:shell|session|login)|special privileges'],
  [
    'anomaly',
    'anomal*|unusual|deviat*|outlier|abnormal|entropy|first time|never seen|out of (?:expected )?range|baseline|^(?:\\w+ )?new',
  ],
  [
    'failed-login',
    '(?:log ?[io]n|auth*|sign ?in|password) ~ (?:fail*|denied|reject*|invalid)|(?:fail*|invalid|bad|wrong|incorrect|unsuccessful) ~ (?:log ?[io]n*|auth*|sign ?in|password|user)',
  ],
  [
    'routine',
    `outdated|obsolete|deprecated|expired|self signed|end of life|retransmi*|clear ?text|plain ?text|public community|community string|p2p|torrent
    package management|user agents?|et (?:info|policy|games|chat)|policy|informational|invalid server cert`,
  ],
  [
    'remote-login',
    'rdp|remote desktop|mstsc|terminal serv*|vnc|team ?viewer|any ?desk|rlogin|telnet*|ssh|interactive (?:remote )?session|remote (?:interactive|log ?[io]n|session|access)',
  ],
  [
    'login',
    'log ?[io]n|logged [io]n|sign ?in|authenticat* ~ (?:succe*|accepted)|succe* auth*|session opened|vpn ~ (?:session|connect*)',
  ],
  [
    'script',
    'power ?shell|[cw]script|mshta|rundll32|regsvr32|cmd exe|wmic|lolbin|bash|command line|script ~ (?:run|exec*)',
  ],
  [
    'protocol-error',
    'invalid|malformed|illegal|exception|errors?|checksum|truncated|unable to|timeout|mismatch|out of (?:window|order)|non compliant',
  ],
]);
