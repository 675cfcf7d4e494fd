import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { tsvParse } from 'd3';
import { describe, expect, test } from 'vitest';
import { corpus } from '../testing/engine';
import { KIND_IDS, KINDS } from './kinds';
import { classifySignature } from './classification';
import { TACTICS } from './tactics';
import { toCurrentTechniqueId, isIcsTechnique, findKindByTechnique } from './techniques';

const read = (name, attack = [], classes = []) => classifySignature({ name, attack, classes });

test.each(
  Object.entries({
    // The threats of the paper's Table 1
    scan: ['Generic Scanning', 'ET SCAN Potential SSH Scan', 'Scan::Port_Scan'],
    'vulnerability-scan': ['Vulnerability Scanning'],
    fuzzing: ['Fuzzing'],
    'resource-discovery': ['Discovering Resources'],
    'brute-force': ['Brute-force Attack', 'Dictionary-attack', 'SSH::Password_Guessing'],
    insider: ['Malicious insider'],
    'reverse-shell': ['Reverse shell'],
    'man-in-the-middle': ['Man in the middle attack', 'MitM', 'ARP cache poisoning'],
    'lateral-movement': ['Lateral Movement'],
    'command-and-control': ['Command & Control', 'ET MALWARE Win32/Foo CnC Checkin'],
    exfiltration: ['Exfiltration'],
    tampering: ['Tampering'],
    'denial-of-service': ['RDoS', 'Stream_DoS', 'Modbus request flood'],
    ransomware: ['Crypto Ransomware'],
    // Industrial operations
    'control-command': [
      'Modbus Write Single Coil',
      'MODBUS fc 16',
      'DNP3 Select before operate',
      'IEC 104 C_SC_NA_1',
      'IEC-104 type id 45',
      'OPC UA Write request',
      'BACnet WriteProperty',
      'CIP Set Attribute Single',
    ],
    'mode-change': [
      'S7comm PLC STOP',
      'DNP3 Cold Restart',
      'BACnet ReinitializeDevice',
      'EtherNet/IP CIP change to program mode',
    ],
    'program-download': ['S7 Request Download', 'Schneider Logic Update Detected', 'Ladder logic uploaded to PLC'],
    'program-upload': ['S7 upload from PLC'],
    'firmware-change': ['RTU firmware update'],
    'device-discovery': ['ENIP List Identity', 'BACnet Who-Is', 'MQTT wildcard subscription'],
    'false-data': ['MQTT publish from unknown client'],
    'process-read': ['Modbus Read Holding Registers'],
    // Words that mislead
    routine: ['Antivirus database update'],
    login: ['Logon to domain controller'],
    unknown: ['Rule 4711'],
  }).flatMap(([kind, names]) => names.map((name) => [name, kind])),
)('%s is %s', (name, kind) => expect(read(name).kind).toBe(kind));

test('ATT&CK fields come first, then the class, then the words', () => {
  expect(read('Port scan', ['T1486'], ['web-application-attack'])).toMatchObject({
    kind: 'ransomware',
    basis: 'attack',
  });
  expect(read('Port scan', [], ['web-application-attack'])).toMatchObject({ kind: 'web-exploit', basis: 'class' });
  expect(read('Port scan', [], ['Potentially Bad Traffic'])).toMatchObject({ kind: 'scan', basis: 'words' });
  expect(classifySignature({ name: 'Port scan', attack: ['T1486'], classes: [] }, 'routine')).toMatchObject({
    kind: 'routine',
    basis: 'analyst',
  });
});

test.each([
  [['attack.credential_access', 'attack.t1003.001'], { kind: 'credential-theft', technique: 'T1003.001' }],
  [['attack.defense_evasion'], { tactic: 'stealth' }],
  [['T0855'], { kind: 'control-command', technique: 'T1692.001' }],
  [['syslog', 'authentication_failures'], { kind: 'brute-force' }],
  [['Attempted Administrator Privilege Gain'], { kind: 'exploit' }],
  [['cve.2017.0144'], { kind: 'exploit', platform: 'Windows', cves: ['CVE-2017-0144'] }],
])('tags %j are understood', (tags, classification) => expect(read('x', [], tags)).toMatchObject(classification));

test('a stop command keeps its protection whatever it is tagged with', () => {
  expect(read('PLC stop', ['T1046']).control).toBe('change');
});

test('a long, hostile signature is read quickly', () => {
  const names = ['a '.repeat(250), 'log '.repeat(125), 'remote large many '.repeat(27), 'A'.repeat(500)];
  expect(names.map((name) => read(name).kind)).toEqual(Array(4).fill('unknown'));
});

describe.skipIf(!corpus)('against ATT&CK’s own tables', () => {
  const table = (name) => tsvParse(readFileSync(join(corpus, 'reference/attack', name), 'utf8'));

  test('every technique has a kind, and is in the domain that we think', () => {
    expect(
      table('techniques.tsv').filter(
        ({ id, domain }) => !findKindByTechnique(id) || isIcsTechnique(id) !== (domain === 'ics-attack'),
      ),
    ).toEqual([]);
  });

  test('every tactic is known', () => {
    expect(
      Object.values(TACTICS)
        .flatMap(({ ids }) => ids)
        .sort(),
    ).toEqual(
      table('tactics.tsv')
        .map(({ id }) => id)
        .sort(),
    );
  });

  test('each kind stands under a current technique of its own tactic', () => {
    const tactics = new Map(table('techniques.tsv').map(({ id, tactics: ids }) => [id, ids]));
    const wrong = KIND_IDS.filter((kind) => {
      const { techniques, tactic } = KINDS[kind];
      const ids = techniques?.split(' ') ?? [];
      return (
        ids.some((id) => !tactics.has(toCurrentTechniqueId(id))) ||
        (ids.length && !TACTICS[tactic].ids.some((id) => tactics.get(ids[0])?.includes(id)))
      );
    });
    expect(wrong).toEqual([]);
  });
});
