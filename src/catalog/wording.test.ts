import fc from 'fast-check';
import { expect, test } from 'vitest';
import { KINDS } from './kinds';
import { classifySignature } from './classification';

const read = (name, attack = [], classes = []) => classifySignature({ name, attack, classes });
const cases = (namesByKind) =>
  Object.entries(namesByKind).flatMap(([kind, names]) => names.map((name) => [name, kind]));

test.each(
  cases({
    'protocol-error': [
      'Modbus connection reset',
      'S7 session was reset by peer',
      'Modbus TCP reset',
      'PLC stopped responding',
      'PLC scan time exceeded',
    ],
    'mode-change': ['Controller reset', 'Modbus TCP - Restart Communications Option'],
    'control-command': ['Modbus write with an invalid value'],
    'process-read': ['Modbus read command'],
    'defense-impairment': ['Audit policy disabled'],
    persistence: ['Debugger attached to winlogon'],
    shutdown: ['Evening shutdown', 'SCADA server restart'],
    ransomware: ['Ransomware on SCADA server stopped'],
    'credential-theft': ['LSASS read on PLC engineering workstation'],
    exploit: ['TLS heartbeat overflow, Heartbleed', 'Browser heap spray'],
    malware: ['Emotet update check'],
    scan: ['ET SCAN Odd traffic, scan or infection'],
    unknown: [
      'Chemical spray valve fault',
      'Flood sensor alarm',
      'Beacon light failure',
      'Ingress controller restarted',
    ],
  }),
)('no single word outvotes the sense of “%s”', (name, kind) => expect(read(name).kind).toBe(kind));

test('a shutdown that is tagged as one is no destruction', () => {
  expect(read('Evening shutdown', ['T1529'])).toMatchObject({ kind: 'shutdown', intent: 'dual', tactic: 'impact' });
});

test.each(
  cases({
    'control-command': ['Modbus function 0x10', 'DNP3 function code 5', 'IEC 104 type 58'],
    'mode-change': ['DNP3 function code 13', 'IEC 104 type id 105'],
    'process-read': ['Modbus fc 3'],
    'device-discovery': ['Modbus function 43'],
    'protocol-error': ['Modbus function 131'],
  }),
)('the function code of “%s” is %s', (name, kind) => expect(read(name).kind).toBe(kind));

test.each(
  cases({
    routine: [
      'ET POLICY Some client seen',
      'ET MALWARE Some Adware Install',
      "CIS Benchmark: Ensure 'Turn off antivirus' is set to 'Disabled'",
      'CVE-2030-1234 affects some package',
    ],
    'listed-address': ['ET DROP Listed source group 3'],
    'web-exploit': ['SERVER-WEBAPP Some console access'],
    exploit: ['ET NETBIOS Some request (CVE-2030-1234)'],
    'remote-execution': ['ET POLICY PsExec service started - Possible Lateral Movement'],
    'protocol-error': ['SURICATA STREAM excessive retransmissions'],
  }),
)('under its heading, “%s” is %s', (name, kind) => expect(read(name).kind).toBe(kind));

test('a write to a controller keeps its protection whatever it is tagged with', () => {
  expect(read('Modbus write single coil', ['T1046']).control).toBe('command');
});

test('a word such as "trojan" makes any step hostile', () => {
  expect(read('Process masquerading as svchost')).toMatchObject({ tactic: 'stealth', intent: 'dual' });
  expect(read('Trojan masquerading as svchost')).toMatchObject({ tactic: 'stealth', intent: 'hostile' });
});

test('any text is read as a kind, with that kind’s tactic', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'grapheme', maxLength: 300 }), (name) => {
      const { kind, tactic } = read(name);
      expect(tactic).toBe(KINDS[kind].tactic);
    }),
    { seed: 1 },
  );
});
