// The curated core: phrases that settle what a signature is. A word that has other senses does not belong here alone.
// Give it its companions, or put it in hints.ts.
import { compileVocabulary } from './vocabulary';

const DEFENCE = `(?:anti ?(?:virus|malware|spyware)|av|edr|defender|firewall|logging|audit*|protection|amsi|etw|sysmon|syslog|se ?linux|app ?armor
  security (?:tool|software|product|agent|service|feature|monitoring)s?|real ?time monitoring|event ?logs?|cloud ?trail|guard ?duty)`;

const SECRETS = '(?:credentials?|creds?|passwords?|hash(?:es)?|secrets|sam)';

/** A name that states its tactic. */
export const STATED_TACTICS = compileVocabulary([
  ['privilege-escalation', 'privileges? (?:escalat*|elevat*)|(?:escalat*|elevation) (?:of )?privilege*|priv ?esc|lpe'],
  ['lateral-movement', 'lateral(?:ly)?'],
  ['persistence', 'persistence'],
  ['credential-access', 'credential access'],
  ['exfiltration', 'exfil*'],
  ['stealth', 'defen[sc]e evasion'],
]);

export const PHRASES = compileVocabulary([
  ['physical-effect', 'unexplained process|unsafe setpoint|on a compromised controller'],
  // A report on a host's state may quote any other phrase.
  ['routine', '^(?:\\w+ )?(?:(?:cis|sca|stig) (?:.+ )?(?:benchmark|ensure|summary|check)|cve \\d+ \\d+ affects)'],
  [
    'ransomware',
    `ransom*|encrypted for impact|(?:mass|bulk|many|multiple|rapid*|high rate|large number) ~ files? ~ (?:encrypt*|renam*)
    (?:mass|bulk|rapid) (?:file )?(?:encrypt*|renam*)|files (?:being |were )?(?:encrypted|renamed)|encrypting ~ files
    shadow ?cop* ~ (?:delet*|remov*|resiz*)|(?:delet*|remov*) ~ shadow ?cop*|delete shadows`,
  ],
  [
    'log-clearing',
    `(?:logs?|audit trail|history|journal|eventlogs?) (?:files? )?(?:was |were |has been )?(?:clear(?:ed|ing)?|wip*|delet*|eras*|purg*|truncat*|tamper*|emptied)
    (?:clear(?:ed|ing)?(?! text)|wip*|delet*|eras*|purg*) ~ (?:logs?(?! [io]n)|history|eventlogs?)|wevtutil|event (?:id )?1102|time ?stomp*|indicator removal`,
  ],
  [
    'defense-impairment',
    `${DEFENCE} ~ (?:disabl*|deactivat*|stopped|(?:turned|switched) off|tamper*|bypass*|killed|uninstalled|unload*|exclusions?)
    (?:disabl*|deactivat*|tamper*|kill*|uninstall*|unload*|stop(?:ping)?|turn* off) ~ ${DEFENCE}|impair* defen[sc]es?`,
  ],
  [
    'credential-theft',
    `lsass ~ (?:dump*|memory|access*|read|handle|clone)|(?:dump*|access*|read*|handle) ~ lsass|dc ?sync|kerberoast*|as ?rep ?roast*|ntds|hash ?dump|key ?logg*
    ${SECRETS} ~ (?:dump*|theft|steal*|stolen|harvest*|extract*|scrap*|crack*)|(?:dump*|theft|steal*|harvest*|extract*) ~ ${SECRETS}
    lsa secrets|sam (?:hive|database)|(?:golden|silver) ticket|etc shadow`,
  ],
  [
    'man-in-the-middle',
    `mi ?t ?m|(?:man|adversary|attacker) in the middle|ai ?tm|(?:arp|dns|dhcp|llmnr|nbns|nbt ns|mdns|cache) ~ (?:spoof*|poison*)|gratuitous arp
    (?:ntlm|smb|kerberos) relay*|rogue dhcp|ssl ?strip*`,
  ],
  ['web-shell', 'web ?shell*|(?:php|jsp|aspx?) (?:shell|backdoor)'],
  [
    'privilege-escalation',
    `get ?system|uac ~ bypass*|bypass* ~ (?:uac|user account control)|token (?:imperson*|manipul*|duplicat*)|dirty ?(?:cow|pipe)|pwnkit
    (?:container|sandbox) (?:escape|breakout)|added to ~ admin*`,
  ],
  [
    'reverse-shell',
    '(?:reverse|bind|connect back) (?:tcp |https? )?shell|id check returned|attack responses? ~ (?:shell|command|prompt)|indicator shell',
  ],
  [
    'exfiltration',
    `data (?:theft|leak*|loss(?! prevention))|dns tunnel*|rclone
    (?:large|bulk|unusual*|high volume|massive|excessive|big|abnormal*) ~ (?:upload*|outbound (?:data|transfer|volume)|data transfer|egress)
    (?:upload*|transfer*|sent|copied) ~ to (?:an? )?(?:(?:personal )?cloud|file shar*|external (?:host|server|site|storage))`,
  ],
  [
    'denial-of-service',
    `(?<!ms )[dr]?dos(?! (?:machine|mode|device|header|stub|command))|denial of service|(?<!queue |queue is |buffer |alarm |log |water )flood*(?! (?:alarm|sensor|level|warning|detector))|amplification|slowloris|smurf|teardrop
    ping of death|resource exhaustion|(?:packet|traffic|syn|udp) storm`,
  ],
  [
    'phishing',
    `(?<!anti )phish*|spear ?phish*|malspam|mal ?doc|(?:malicious|suspicious|weaponi[sz]ed|executable|exe|macro*|e ?mail|mail|smtp) ~ attachments?|macro enabled
    (?:malicious|weaponi[sz]ed) (?:link|e ?mail|document|macro)|(?:url|link) (?:was )?click*|click* ~ (?:url|link)
    (?:link|url|macro|attachment)s? ~ (?:in|by|from|via|over) ~ (?:e ?mail|mail|smtp)|e ?mails? ~ (?:malicious|malware)`,
  ],
  [
    'listed-address',
    `^(?:\\w+ ){0,2}et (?:drop|cins|compromised|dshield|tor|3core*)|spamhaus|dshield|poor reputation
    (?:inbound|incoming|connection|traffic) from ~ (?:block ?listed|black ?listed|tor exit)`,
  ],
  [
    'insider',
    `insider*|(?:impossible|atypical) travel|(?:stolen|compromised|dormant|leaked) (?:user )?(?:account|credential)*
    (?:unusual|anomalous|suspicious|risky|unfamiliar|unauthori[sz]ed) (?:\\w+ )?(?:log[io]n|sign ?in)(?! (?:fail*|script|item|hook))
    anonymous ip|(?:risky|compromised) user|(?:log[io]n|sign ?in|activity)s? from ~ (?:malicious|anonymous|unusual|unfamiliar|infrequent|suspicious|risky|tor)`,
  ],
  [
    'command-and-control',
    `beacon*(?! (?:frame|light|lamp|interval mismatch))|c2|c c|cn ?c(?! (?:machine|program|mill|lathe))|command (?:and |n )?control|call* home|phon* home|bot ?net*|dga|domain generation|covert channel
    (?:malware|trojan|bot|rat|implant|backdoor) ~ (?:check ?in|call ?back|outbound|traffic|communicat*|connect*)|remote access trojan|hands on keyboard|^intel notice|(?:ti|threat intel*) (?:map|match|indicator)|(?:icmp|ssh|https?|protocol) tunnel*
    (?:malicious|black ?listed|block ?listed|known bad|rare|newly (?:seen|registered)|sinkholed?) (?:ip|domain|url|internet|destination)
    periodic ~ (?:connection*|traffic|tls|https?|call ?backs?)|dns (?:query|lookup) ~ onion|tor (?:exit|relay|node|traffic|client|network)`,
  ],
  ['drive-by', 'drive ?by|exploit kit|watering hole|malvertis*'],
  [
    'default-password',
    `(?:default|factory|hard ?coded|well known) (?:(?:or |and )?(?:weak|admin*|vendor|telnet|ssh|root) )?(?:credential*|creds|passw*(?! policy)|log[io]n)
    (?:log[io]n|authentication) ~ weak passw*`,
  ],
  [
    'brute-force',
    `brute*(?! ratel)|(?:password|credential|kerberos|ntlm|log[io]n|account) ?spray*|spray* ~ (?:attack|password|account)s?|dictionary attack|credential stuffing|(?:password|login|credential) guess*|guess* ~ password*|hydra|accounts? lock(?:ed)? ?outs?
    (?:multiple|many|repeated|excessive|burst of|high number of|maximum) ~ (?:(?:fail*|unsuccessful) ~ (?:log ?[io]n*|auth*|sign ?in*|password*)|(?:log ?[io]n|auth*|sign ?in|password) (?:fail*|attempts)|invalid (?:user|login|password)*)
    (?:multiple|many) (?:accounts|users) ~ fail*|fail* ~ (?:multiple|many) (?:accounts|users|passwords)|missed the password`,
  ],
  [
    'vulnerability-scan',
    'vuln* ~ (?:scan*|probe*|assessment)|nessus|open ?vas|nikto|qualys|acunetix|nuclei|wp ?scan|sqlmap|web scan*|zgrab',
  ],
  ['fuzzing', 'fuzz(?:er|ers|ing|ed)?'],
  [
    'web-exploit',
    `(?:sql|command|cmd|php code|template|ldap|xpath|jndi|ognl|os|crlf|header) ?inject*|sqli|xss|cross site|xxe|ssrf|server side request|[lr]fi|file inclusion
    (?<!command line )(?:path|dir|directory) traversal|log4(?:j|shell)|spring4shell|proxy ?(?:shell|logon|not ?shell)|shellshock|cve 2014 6271|deseriali*|union select
    web (?:app* )?(?:attack|exploit*)|web specific apps|server webapp|public facing
    (?:https?|web|cgi|php|apache|tomcat|struts|iis|vpn|portal) ~ (?:rce|exploit*|code execution|auth* bypass)`,
  ],
  [
    'exploit',
    `(?:buffer|heap|stack|integer) (?:based )?over(?:flow|run)|overflow attempt|ms\\d\\d \\d{3}|eternal ?(?:blue|romance|champion)|blue ?keep|zero ?logon|smb ?ghost
    heart ?bleed|use after free|memory corruption|format string|heap spray|(?:smb*|rpc|dcerpc|netbios|rdp) ~ (?:exploit*|rce|code execution)`,
  ],
  [
    'remote-execution',
    `ps ?exe(?:c|svc)|pa ?exec|win ?rm|(?:over)?pass the (?:hash|ticket)|rsh|rexec|(?:admin(?:istrative)?|[cd]) (?:unicode )?shares?|svcctl|atsvc
    remote (?:at )?(?:service (?:creat*|install*|start*)|scheduled (?:task|job)|wmi|power ?shell)|(?:service|task|wmi*|dcom) ~ (?:over|via|through) (?:smb|rpc)
    (?:service|task|process|command) ~ (?:remotely|on (?:an? )?remote)|smb2? ~ (?:executable|exe) file`,
  ],
  [
    'tool-download',
    `ingress tool|second stage|(?:(?<=^|policy |info |pe |windows )exe|executables?|binary|binaries|elf|payload|script|tool|pe) ~ (?:download(?:ed)?|fetch*|retrieved|pulled)(?! cradle)
    (?:download(?:ed|ing)?|fetch*) (?:of )?(?:an? )?(?:exe|executables?|binary|elf|dll|payload|script|tool)`,
  ],
  [
    'hidden-script',
    `(?:encoded|obfuscated|base ?64|hidden|malicious) (?:\\w+ )?(?:power ?shell|command line|shell command)|power ?shell ~ (?:encoded*|obfuscat*|base ?64|hidden|enc)
    invoke expression|(?:office|word|excel|outlook) ~ (?:spawn*|child)`,
  ],
  [
    'persistence',
    `sched* (?:task|job)s? (?:was )?(?:creat*|regist*|add*)|(?:new|creat*) (?:a )?sched* (?:task|job)|schtasks|cron ?(?:tab|job)|auto ?(?:run|start)*|asep|run ?(?:once )?keys?
    start ?up (?:folder|item|entry|script)|service (?:was )?(?:install*|creat*)|new (?:local |admin* )?(?:user|account|group) ~ (?:added|creat*)
    (?:user|account) (?:was )?(?:added|created)|authori[sz]ed keys|wmi (?:event )?subscription|logon script|sticky keys?|image file execution|ifeo|winlogon helper`,
  ],
  ['impact', 'wiper|(?:disk|mbr|data) ~ (?:wip*|destr*|overwrit*)|deface*|sabotage|inhibit ~ recovery'],
  [
    'false-data',
    'false data|data injection|(?:spoofed|forged|replayed) ~ (?:values?|readings?|measurement*|reports?|telemetry)|fake notification',
  ],
  ['tampering', 'data (?:manipulation|tamper*)|^tampering$'],
  [
    'resource-discovery',
    `dir ?b(?:uster)?|gobuster|forced browsing|discovering resources|resource discovery|forbidden (?:file|directory)|directory index|suspicious url access
    multiple ~ 4\\d\\d`,
  ],
  [
    'scan',
    `(?:port|ping|syn|tcp|udp|icmp|arp|network|address|host|subnet|service|ssh|smb|rdp|vnc|fin|xmas|null|horizontal|vertical) ?(?:scan|sweep)*|nmap|masscan|zmap
    (?:network service|port) (?:discovery|enumeration)|many ports|banner grab*|os (?:detection|fingerprint*)`,
  ],
  [
    'discovery',
    '(?<!(?:credential|password|secret)s? )enumerat*(?! ~ (?:credential|password|secret)s?)|(?<!\\be )discovery|whoami|ad ?find|nltest|net view|zone transfer|snmp ?walk',
  ],
  [
    'collection',
    'screen ?(?:shot|capture)*|(?:audio|video) capture|(?:data|files?) stag(?:ed|ing)|clipboard|e ?mail collection',
  ],
  [
    'removable-media',
    'usb (?:device|drive|stick|storage|mass)*|removable (?:media|drive|storage|device)|mass storage|thumb drive',
  ],
]);

/** What happens on any host. These count only when no word says that it was malicious. */
export const EVERYDAY_EVENTS = compileVocabulary([
  [
    'routine',
    `(?:database|signatures?|definitions?|virus db) (?:was |were )?update*|update check|log(?:ged)? ?off|session closed|test (?:alert|rule|event)|clock (?:drift|skew)
    (?:scan|backup|backup job) (?:was |has )?(?:started|ended|completed|finished)(?! (?:\\w+ ){0,3}(?:threats?|infect*))
    (?:scheduled|planned|normal|clean|graceful) (?:\\w+ )?(?:shut ?down|restart|reboot)|(?:anti ?virus|av|integrity|compliance|scheduled|full|quick) scan$`,
  ],
  [
    'anomaly',
    `(?:integrity )?checksum changed|^(?:\\w+ )?(?:file|registry (?:key|value)(?: entry)?) (?:was )?(?:added|deleted|modified)(?: (?:to|from) the system)?$
    duplicated? (?:ip|mac)`,
  ],
  [
    'failed-login',
    `(?:log ?[io]n|auth(?:entication)?|sign ?in) (?:attempt )?(?:fail*|denied|rejected|incorrect)|(?:invalid|non ?existent|unknown) user(?! agent)
    (?:failed|unsuccessful|bad) (?:\\w+ )?(?:log ?[io]n|auth(?:entication)?|sign ?in|password)|failed to (?:log ?[io]n|authenticate)|(?:wrong|incorrect|invalid) password`,
  ],
  [
    'shutdown',
    '(?:system|host|server|computer|machine|workstation) (?:is |was )?(?:shut* ?down|reboot*|restart*|power* off)',
  ],
]);
