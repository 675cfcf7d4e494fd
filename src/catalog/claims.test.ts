import { expect, test } from 'vitest';
import { classifySignature } from './classification';

const read = (name) => classifySignature({ name, attack: [], classes: [] });

test.each([
  [
    'namesMalware',
    [
      'CobaltStrike beacon',
      'Mimikatz command line',
      'TRITON payload sent to safety controller',
      'Trojan:Win32/Wobblefish.A',
      'ET MALWARE Wobblefish CnC Checkin',
      'MALWARE-CNC Win.Trojan.Wobblefish outbound connection',
      "'Wobblefish' malware was prevented",
    ],
    [
      'Periodic beacon to rare domain',
      'Possible Emotet download',
      'ET MALWARE Suspicious User-Agent',
      'Trojan.Generic',
      'Malware detected',
      'Nmap scan',
    ],
  ],
  [
    'unauthorised',
    ['Unauthorized PLC write', 'Write from non-authorised host', 'Master not in the allow list', 'Rogue DHCP server'],
    ['Modbus write', 'Authorized keys changed', 'HTTP 401 Unauthorized'],
  ],
  [
    'aboutAnswer',
    [
      'Modbus exception',
      'ET ATTACK_RESPONSE id output',
      'SQL error page',
      'FTP 530 login failed',
      'HTTP 403 sent',
      'RDP connection confirm',
    ],
    ['Modbus write', 'HTTP response splitting', 'Firewall exception added', 'PLC not responding', 'Failed login'],
  ],
])('%s is read from the name', (claim, yes, no) => {
  expect([...yes, ...no].filter((name) => read(name)[claim])).toEqual(yes);
});

test.each([
  ['LSASS memory read', 'Windows'],
  ['Registry run key added', 'Windows'],
  ['Scheduled task created', 'Windows'],
  ['Shadow copies deleted', 'Windows'],
  ['Cron job added', 'Unix'],
  ['New systemd unit', 'Unix'],
  ['Image pushed to container registry', undefined],
  ['Outdated Windows user agent', undefined],
  ['Port scan', undefined],
])('%s needs %s', (name, platform) => expect(read(name).platform).toBe(platform));
