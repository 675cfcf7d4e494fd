// What happens at a simulated site, and the words that different sensors have for it. All of the wording is invented.

export interface SiteAction {
  severity: 'info' | 'low' | 'medium' | 'high' | 'critical';
  /** Only an action on the network has one. */
  port?: number;
  wordings: string[];
}

const defineAction = (severity: SiteAction['severity'], port: number | undefined, wordings: string): SiteAction => ({
  severity,
  port,
  wordings: wordings.split(/\s*[|\n]\s*/),
});
const ON_HOST = undefined;

export const ACTIONS = {
  phish: defineAction(
    'medium',
    25,
    'Mail attachment with a macro | Phishing link delivered | Suspicious executable in e-mail attachment',
  ),
  spray: defineAction(
    'medium',
    443,
    'Password spraying against the portal | Many failed logins from one source | Credential stuffing',
  ),
  webExploit: defineAction(
    'high',
    443,
    `SQL injection attempt | Remote code execution attempt in web request | Path traversal in URI
    Web shell upload attempt | Cross-site scripting attempt | Deserialisation exploit attempt`,
  ),
  webScan: defineAction(
    'medium',
    443,
    'Web vulnerability scanner | Directory brute forcing | Many 404 responses | Nikto user agent',
  ),
  scan: defineAction(
    'medium',
    135,
    'Port scan | Network sweep | Nmap service probe | Unusual number of SYN packets | Host discovery',
  ),
  sshGuess: defineAction(
    'medium',
    22,
    'SSH password guessing | Repeated SSH authentication failures | SSH dictionary attack',
  ),
  defaultLogin: defineAction('high', 23, 'Default password used over Telnet | Login with factory credentials'),
  remoteDesktop: defineAction('low', 3389, 'RDP logon | Remote desktop connection | New remote interactive session'),
  sshLogin: defineAction('low', 22, 'SSH login | SSH session opened'),
  remoteService: defineAction(
    'high',
    445,
    'Remote service created over SMB | PsExec execution | WinRM remote command | Write to admin share',
  ),
  smbExploit: defineAction(
    'critical',
    445,
    'EternalBlue exploit attempt | SMB remote code execution CVE-2020-0796 | SMB buffer overflow',
  ),
  overflow: defineAction('high', 111, 'RPC buffer overflow | Shellcode in request | Service exploit attempt'),
  script: defineAction(
    'high',
    ON_HOST,
    `Obfuscated PowerShell command | Office spawned a script host | PowerShell download cradle
    Suspicious script execution | Base64 encoded command line | Mshta ran remote content | Execution from a temporary folder`,
  ),
  dump: defineAction(
    'high',
    ON_HOST,
    `Credential dumping from LSASS | SAM hive copied | Kerberoasting | NTDS database exported
    Browser passwords read | Password hashes accessed`,
  ),
  persist: defineAction(
    'medium',
    ON_HOST,
    `New scheduled task | Registry run key added | New service installed | WMI event subscription
    Startup folder changed | Local account created`,
  ),
  elevate: defineAction(
    'medium',
    ON_HOST,
    'Sudo to root | User switched to root | UAC bypass | Token manipulation | Added to administrators',
  ),
  discover: defineAction(
    'low',
    ON_HOST,
    'Domain account discovery | Whoami executed | System information discovery | Group enumeration',
  ),
  clearLog: defineAction(
    'high',
    ON_HOST,
    'Security log cleared | Audit log deleted | Antivirus disabled | Event logging stopped',
  ),
  ransom: defineAction('critical', ON_HOST, 'Ransomware behaviour | Many files encrypted | Shadow copies deleted'),
  tool: defineAction(
    'critical',
    ON_HOST,
    'Mimikatz detected | Meterpreter payload in memory | Emotet malware found | Rubeus hack tool',
  ),
  beacon: defineAction(
    'high',
    443,
    'Regular beacon to a new domain | Possible command and control traffic | DNS tunnelling',
  ),
  implant: defineAction('critical', 443, 'Sliver C2 check-in | Cobalt Strike malleable profile | QakBot CnC activity'),
  download: defineAction(
    'high',
    80,
    'Executable downloaded from a bare address | Binary fetched with curl | Second stage download',
  ),
  exfiltrate: defineAction(
    'high',
    443,
    'Data exfiltration over HTTPS | Unusually large upload | Archive sent to a file sharing site',
  ),
  flood: defineAction('high', 80, 'UDP flood | Denial of service traffic'),
  signIn: defineAction(
    'medium',
    ON_HOST,
    'Sign-in from an anonymous address | Impossible travel | Unfamiliar sign-in | Risky sign-in',
  ),
  mailRule: defineAction(
    'high',
    ON_HOST,
    'Suspicious mail forwarding rule | Mass mailbox download | Suspicious OAuth consent | Bulk mail sent',
  ),
  identify: defineAction(
    'medium',
    502,
    'Modbus device identification request | EtherNet/IP list identity | S7 SZL read',
  ),
  write: defineAction(
    'high',
    502,
    'Modbus write single coil | DNP3 select and operate | IEC 104 single command | Setpoint write to PLC',
  ),
  rogueWrite: defineAction('high', 502, 'Unauthorized Modbus write request | Write to PLC from an unauthorised host'),
  upload: defineAction('medium', 102, 'S7 program upload | PLC logic read from controller'),
  reprogram: defineAction('high', 102, 'S7 program download | PLC logic changed | Controller firmware update'),
  stop: defineAction('critical', 102, 'S7 CPU stop | PLC switched to program mode | DNP3 cold restart'),
  exception: defineAction('low', 502, 'Modbus exception response | DNP3 CRC error | Malformed Modbus packet'),
  chatter: defineAction(
    'low',
    161,
    `SNMP default community string | TCP window anomaly | Invalid TLS record | Cleartext password in FTP
    SMB version 1 in use | NTP mode 6 query | HTTP header too long | Telnet terminal negotiation | SMTP greeting`,
  ),
  browse: defineAction(
    'low',
    443,
    'Outdated TLS version in use | Self-signed certificate | Query for a new top-level domain | Package manager user agent',
  ),
  routine: defineAction(
    'info',
    ON_HOST,
    `Failed logon | Signature database updated | Login session opened | Login session closed
    Service restarted | Software installed | Mailbox authentication success | Disk nearly full`,
  ),
  usb: defineAction('low', ON_HOST, 'USB storage connected | Removable drive inserted'),
  anomaly: defineAction(
    'low',
    ON_HOST,
    `New event type in audit log | New value in access log | Unusual request frequency | Processor load out of range
    High entropy in request | New parameter combination | New status code | Unusual parent process | Rare user agent | New address in DNS log
    Unusual log volume | New characters in query | Rare process name | Unusual memory use | New request method | First time seen rule`,
  ),
  lookAround: defineAction('low', 137, 'Name service discovery | Ping sweep | Network share enumeration'),
  oddTraffic: defineAction('medium', 80, 'Protocol anomaly | Malformed packet | Unusual reply | Bad checksum'),
} satisfies Record<string, SiteAction>;

export type ActionName = keyof typeof ACTIONS;

/** One thing that happened. A sensor may raise several alerts for it, or none. */
export interface SiteEvent {
  time: number;
  action: ActionName;
  /** A device's name or an outside address. Missing for what happens on the target itself. */
  source?: string;
  target: string;
  /** Which of the action's wordings. Without one it is the site's usual one. */
  wording?: number;
  /** Is named before the wording, which makes it another signature. */
  product?: string;
  alerts?: number;
  account?: string;
  file?: string;
  /** Only an attack has them. */
  campaign?: string;
  step?: string;
}
