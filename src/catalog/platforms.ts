import { normaliseWords } from '../model/format';
import { getOrCreate } from '../table/groups';
import { compileWordPattern } from './vocabulary';

export type Platform = 'Windows' | 'Unix';

const SIGNATURE_WORDS: [Platform, RegExp][] = [
  [
    'Windows',
    compileWordPattern(`windows|win(?:32|64)|ms\\d\\d \\d{3}|eternal ?(?:blue|romance|champion)|double ?pulsar|blue ?keep|zero ?logon|print ?nightmare
      smb ?ghost|wanna ?cry|conficker|ps ?exe(?:c|svc)|wmi*|win ?rm|dcom|lsass|iis|spooler|netlogon|power ?shell|mimikatz|schtasks
      registry(?<!(?:container|docker|package|npm|image|hash) registry)|reg (?:add|save|exe)|hk(?:lm|cu|ey)|run (?:once )?keys?|scheduled tasks?|task scheduler|start ?up folder
      sam (?:hive|database)|ntds|lsa|dpapi|dc ?sync|winlogon|uac|amsi|etw|dlls?|com (?:object|hijack*)|named pipes?|shadow ?cop*|event ?logs?|admin(?:istrative)? shares?
      (?:cmd|net|sc|explorer|at) exe|rundll32|regsvr32|mshta|msiexec|msbuild|[cw]script|vb[as]|certutil|bitsadmin|vssadmin|wbadmin|bcdedit|wevtutil|netsh|nltest|svchost
      procdump|rubeus|sharp ?hound|group policy|active directory|defender (?:antivirus|av|exclusion*|real ?time)|msil|w32|lnk|sysmon
      cve 2017 014[3-8]|cve 2019 0708|cve 2020 (?:0796|1472)|cve 2021 (?:1675|34527|26855|34473)|cve 2008 4250`),
  ],
  [
    'Unix',
    compileWordPattern(
      `linux|unix|solaris|mac ?os|elf|shellshock|samba|sudo(?:ers)?|cron(?:tab| ?job)?|dirty ?(?:cow|pipe)|pwnkit|pkexec|busybox|cve 2014 6271|cve 2017 7494
      systemd|systemctl|launch ?(?:d|ctl|agent|daemon)|auditd|pam|se ?linux|app ?armor|iptables|set[ug]id|suid|chmod|chattr|ld preload|kernel module
      etc (?:passwd|shadow)|bash(?:rc)?|bin sh|sadmind|rpc ?bind|portmap*|dpkg|yum`,
    ),
  ],
];

/** These tell what the sender runs, and nothing of what the target must. */
const CLIENT_TRAIT = compileWordPattern('user agents?|ping');

const SERVICES: [RegExp, number[]][] = [
  [compileWordPattern('smb(?: ?v\\d)?|sm bv\\d|ps ?exe(?:c|svc)|eternal ?blue|ms17 010|admin share'), [445, 139]],
  [compileWordPattern('rdp|remote desktop|blue ?keep'), [3389]],
  [compileWordPattern('telnet'), [23, 2323]],
  [compileWordPattern('sshd?'), [22]],
  [compileWordPattern('vnc'), [5900, 5901]],
  [compileWordPattern('win ?rm'), [5985, 5986]],
];

const SYSTEMS: [Platform | 'other', RegExp][] = [
  ['Windows', compileWordPattern('windows*|win ?(?:\\d+|xp|ce|nt)|w2k*|microsoft|server 20\\d\\d')],
  [
    'Unix',
    compileWordPattern(
      'linux|unix|ubuntu|debian|cent ?os|rhel|red ?hat|suse|sles|fedora|rocky|alma*|alpine|\\w*bsd|solaris|aix|mac ?os|android|open ?wrt|yocto|raspbian',
    ),
  ],
  ['other', compileWordPattern('firmware|vx ?works|qnx|\\w*rtos|thread ?x|forti ?os|pan os|ios|junos|router ?os|esxi')],
];

/** The platform that a threat needs, if its words name exactly one. */
export function findRequiredPlatform(words: string): Platform | undefined {
  if (CLIENT_TRAIT.test(words)) return undefined;
  const found = SIGNATURE_WORDS.filter(([, pattern]) => pattern.test(words));
  return found.length === 1 ? found[0][0] : undefined;
}

/** The usual ports of the service that a threat goes through. */
export const findServicePorts = (words: string): number[] | undefined =>
  SERVICES.find(([pattern]) => pattern.test(words))?.[1];

/** An inventory has thousands of devices, but few operating systems. */
const knownSystems = new Map<string, Platform | 'other' | undefined>();

/** What an inventory's operating system is. One that we do not know is no evidence. */
export const parsePlatform = (os = ''): Platform | 'other' | undefined =>
  getOrCreate(knownSystems, os, () => SYSTEMS.find(([, pattern]) => pattern.test(normaliseWords(os)))?.[0]);
