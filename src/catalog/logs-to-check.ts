import type { Classification } from './classification';
import type { Platform } from './platforms';

const LOG_BY_PORT: [port: number, log: string][] = [
  [3389, 'logons of type 10 (Security event 4624) and the TerminalServices-RemoteConnectionManager log'],
  [445, 'network logons (Security event 4624, type 3), share access (5140) and new services (System event 7045)'],
  [22, 'the sshd entries in the authentication log'],
  [23, 'the Telnet or console login history'],
];

/** Where a step that no sensor reported would have left a trace on its target. */
export function suggestLogToCheck(classification: Classification, platform?: Platform | 'other'): string {
  if (classification.control) return 'the controller’s diagnostic buffer and the engineering software’s audit trail';
  if (classification.kind === 'web-exploit') return 'the web server’s access and error logs';
  if (classification.effect === 'action') {
    if (platform === 'Windows')
      return 'process creation (Security event 4688 or Sysmon event 1) and the PowerShell log';
    return platform === 'Unix' ? 'auditd’s execve records and the shell history' : 'the record of processes started';
  }
  const byService = LOG_BY_PORT.find(([port]) => classification.ports?.includes(port))?.[1];
  if (platform === 'Windows') return byService ?? 'logons (Security events 4624 and 4648)';
  return byService ?? (platform === 'Unix' ? 'the authentication log' : 'the login history');
}
