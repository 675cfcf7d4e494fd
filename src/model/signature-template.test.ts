import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toSignatureTemplate } from './signature-template';

test.each([
  ['Port scan from 10.1.2.3', 'Port scan from <address>'],
  ['Beacon to 203.0.113.9:8443.', 'Beacon to <address>.'],
  ['Beacon to 2001:db8::17', 'Beacon to <address>'],
  ['New device 00:1b:44:11:3a:b7 seen', 'New device <address> seen'],
  ['SSH brute force (id 89662639)', 'SSH brute force (id <id>)'],
  ['SSH brute force (id 7)', 'SSH brute force (id <id>)'],
  ['Case #12 was opened again', 'Case #<id> was opened again'],
  ['Job 3f2a9c1e-77aa-4b1c-9d2e-0123456789ab failed', 'Job <id> failed'],
  ['Bad file 9e107d9d372bb6826bd81d3542a419d6', 'Bad file <id>'],
  ['Log cleared on hmi-060', 'Log cleared on <name>'],
  ['R7_Log_cleared_on_hmi-060_(id_4711)', 'R7_Log_cleared_on_<name>_(id_<id>)'],
  ['Log cleared on WS01.corp.example', 'Log cleared on <name>'],
  ['Failed login for user ana', 'Failed login for user <name>'],
  ['Failed login for user7 from 10.0.0.1', 'Failed login for <name> from <address>'],
  ['Logon by CORP\\ana', 'Logon by <name>'],
  ['Mail from ana@corp.example held', 'Mail from <name> held'],
])('%s', (signature, template) => expect(toSignatureTemplate(signature)).toBe(template));

test.each([
  'Rule 100200',
  'Rule_100200',
  'Exploit_for_MS17-010',
  'Suricata alert 2010935',
  'Snort Alert [1:2010935:3]',
  'Custom detection rule 100200 matched',
  'Windows security event ID 4625',
  'SMB exploit for CVE-2021-44228',
  'Exploit for MS17-010',
  'Modbus request with function 43',
  'Inbound connection to port 44818',
  'IEC 60870-5-104 single command',
  'Stop command to S7-300',
  'Outdated Java version 1.8.0.202',
  'Password reset by user action outside hours',
  'Write to HKLM\\Software',
  '10.0.0.1',
])('%s has no parameter', (signature) => expect(toSignatureTemplate(signature)).toBe(signature));

test('a template is its own template', () => {
  const word = fc.constantFrom(
    'on',
    'for',
    'user',
    'id',
    'ws-01',
    'ana',
    '10.0.0.1',
    '123456',
    'scan',
    'a@b.example',
    '#4',
  );
  fc.assert(
    fc.property(fc.array(word, { minLength: 1, maxLength: 8 }), (words) => {
      const template = toSignatureTemplate(['Odd thing seen', ...words].join(' '));
      expect(toSignatureTemplate(template)).toBe(template);
    }),
    { seed: 1, numRuns: 2000 },
  );
});
