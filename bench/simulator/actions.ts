// What happens at a simulated site, and the words that different sensors have for it. All of the wording is invented.

export interface Action {
  severity: 'info' | 'low' | 'medium' | 'high' | 'critical';
  /** Only an action on the network has one. */
  port?: number;
  wordings: string[];
}

const action = (severity: Action['severity'], port: number | undefined, wordings: string): Action => ({
  severity,
  port,
  wordings: wordings.split(/\s*[|\n]\s*/),
});
const ON_HOST = undefined;

export const ACTIONS = {
  phish: action(
    'medium',
    25,
    'Mail attachment with a macro | Phishing link delivered | Suspicious executable in e-mail attachment',
  ),
  spray: action(
    'medium',
    443,
    'Password spraying against the portal | Many failed logins from one source | Credential stuffing',
  ),
  webExploit: action(
    'high',
    443,
    `SQL injection attempt | Remote code execution attempt in web request | Path traversal in URI
    Web shell upload attempt | Cross-site scripting attempt | Deserialisation exploit attempt`,
  ),
  webScan: action(
    'medium',
    443,
    'Web vulnerability scanner | Directory brute forcing | Many 404 responses | Nikto user agent',
  ),
  scan: action(
    'medium',
    135,
    'Port scan | Network sweep | Nmap service probe | Unusual number of SYN packets | Host discovery',
  ),
  sshGuess: action(
    'medium',
    22,
    'SSH password guessing | Repeated SSH authentication failures | SSH dictionary attack',
  ),
  defaultLogin: action('high', 23, 'Default password used over Telnet | Login with factory credentials'),
  remoteDesktop: action('low', 3389, 'RDP logon | Remote desktop connection | New remote interactive session'),
  sshLogin: action('low', 22, 'SSH login | SSH session opened'),
  remoteService: action(
    'high',
    445,
    'Remote service created over SMB | PsExec execution | WinRM remote command | Write to admin share',
  ),
  smbExploit: action(
    'critical',
    445,
    'EternalBlue exploit attempt | SMB remote code execution CVE-2020-0796 | SMB buffer overflow',
  ),
  overflow: action('high', 111, 'RPC buffer overflow | Shellcode in request | Service exploit attempt'),
  script: action(
    'high',
    ON_HOST,
    `Obfuscated PowerShell command | Office spawned a script host | PowerShell download cradle
    Suspicious script execution | Base64 encoded command line | Mshta ran remote content | Execution from a temporary folder`,
  ),
  dump: action(
    'high',
    ON_HOST,
    `Credential dumping from LSASS | SAM hive copied | Kerberoasting | NTDS database exported
    Browser passwords read | Password hashes accessed`,
  ),
  persist: action(
    'medium',
    ON_HOST,
    `New scheduled task | Registry run key added | New service installed | WMI event subscription
    Startup folder changed | Local account created`,
  ),
  elevate: action(
    'medium',
    ON_HOST,
    'Sudo to root | User switched to root | UAC bypass | Token manipulation | Added to administrators',
  ),
  discover: action(
    'low',
    ON_HOST,
    'Domain account discovery | Whoami executed | System information discovery | Group enumeration',
  ),
  clearLog: action(
    'high',
    ON_HOST,
    'Security log cleared | Audit log deleted | Antivirus disabled | Event logging stopped',
  ),
  ransom: action('critical', ON_HOST, 'Ransomware behaviour | Many files encrypted | Shadow copies deleted'),
  tool: action(
    'critical',
    ON_HOST,
    'Mimikatz detected | Meterpreter payload in memory | Emotet malware found | Rubeus hack tool',
  ),
  beacon: action('high', 443, 'Regular beacon to a new domain | Possible command and control traffic | DNS tunnelling'),
  implant: action('critical', 443, 'Sliver C2 check-in | Cobalt Strike malleable profile | QakBot CnC activity'),
  download: action(
    'high',
    80,
    'Executable downloaded from a bare address | Binary fetched with curl | Second stage download',
  ),
  exfiltrate: action(
    'high',
    443,
    'Data exfiltration over HTTPS | Unusually large upload | Archive sent to a file sharing site',
  ),
  flood: action('high', 80, 'UDP flood | Denial of service traffic'),
  signIn: action(
    'medium',
    ON_HOST,
    'Sign-in from an anonymous address | Impossible travel | Unfamiliar sign-in | Risky sign-in',
  ),
  mailRule: action(
    'high',
    ON_HOST,
    'Suspicious mail forwarding rule | Mass mailbox download | Suspicious OAuth consent | Bulk mail sent',
  ),
  identify: action('medium', 502, 'Modbus device identification request | EtherNet/IP list identity | S7 SZL read'),
  write: action(
    'high',
    502,
    'Modbus write single coil | DNP3 select and operate | IEC 104 single command | Setpoint write to PLC',
  ),
  rogueWrite: action('high', 502, 'Unauthorized Modbus write request | Write to PLC from an unauthorised host'),
  upload: action('medium', 102, 'S7 program upload | PLC logic read from controller'),
  reprogram: action('high', 102, 'S7 program download | PLC logic changed | Controller firmware update'),
  stop: action('critical', 102, 'S7 CPU stop | PLC switched to program mode | DNP3 cold restart'),
  exception: action('low', 502, 'Modbus exception response | DNP3 CRC error | Malformed Modbus packet'),
  chatter: action(
    'low',
    161,
    `SNMP default community string | TCP window anomaly | Invalid TLS record | Cleartext password in FTP
    SMB version 1 in use | NTP mode 6 query | HTTP header too long | Telnet terminal negotiation | SMTP greeting`,
  ),
  browse: action(
    'low',
    443,
    'Outdated TLS version in use | Self-signed certificate | Query for a new top-level domain | Package manager user agent',
  ),
  routine: action(
    'info',
    ON_HOST,
    `Failed logon | Signature database updated | Login session opened | Login session closed
    Service restarted | Software installed | Mailbox authentication success | Disk nearly full`,
  ),
  usb: action('low', ON_HOST, 'USB storage connected | Removable drive inserted'),
  anomaly: action(
    'low',
    ON_HOST,
    `New event type in audit log | New value in access log | Unusual request frequency | Processor load out of range
    High entropy in request | New parameter combination | New status code | Unusual parent process | Rare user agent | New address in DNS log
    Unusual log volume | New characters in query | Rare process name | Unusual memory use | New request method | First time seen rule`,
  ),
} satisfies Record<string, Action>;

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
  alerts?: number;
  account?: string;
  file?: string;
  /** Only an attack has them. */
  campaign?: string;
  step?: string;
}
