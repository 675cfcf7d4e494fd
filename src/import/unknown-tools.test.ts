// Invented records in the shapes of tools that have no format of their own.
import { describe, expect, test } from 'vitest';
import { importAlerts, importText } from '../testing/import';

const TIME = '2026-03-17T09:00:00.000Z';
const ENDS = { src_ip: '10.0.0.2', dest_ip: '10.0.0.3' };
const PROBE = { time: TIME, signature: 'Kestrel probe', source: '10.0.0.2', target: '10.0.0.3', severity: 'high' };
const jsonLines = (...records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');
const csv = (...records) => `${[Object.keys(records[0]), ...records.map(Object.values)].join('\n')}\n`;
const cef = (name, rest) =>
  `CEF:0|Acme|Guard|1|100|${name}|8|rt=${Date.parse(TIME)} src=10.0.0.2 dst=10.0.0.3 ${rest}\n`;
const readSignatures = async (text) => (await importAlerts(text)).map(({ signature }) => signature);
const catchQuestion = (text) =>
  importText(text).then(
    () => expect.unreachable(),
    (error) => error,
  );

describe('the signature', () => {
  test.each([
    ['a heading in CEF', cef('Security Event', 'msg=SQL injection attempt'), 'SQL injection attempt'],
    ['a heading over an unknown text', cef('IPS Alert', 'msg=Odd frame on line 4'), 'Odd frame on line 4'],
    ['a heading and nothing better', cef('IPS Alert', 'act=drop'), 'IPS Alert'],
    ['the tool’s name in CEF', cef('Guard Alert', 'msg=Port scan'), 'Port scan'],
    ['a rule’s number in CEF', cef('Port scan', 'cs1Label=Signature cs1=sid-4711'), 'Port scan'],
    [
      'a number in LEEF',
      `LEEF:1.0|Acme|Guard|1|4711|cat=IPS\tdevTime=${TIME}\tdst=10.0.0.3\tmsg=Port scan\n`,
      'Port scan',
    ],
    ['a verdict under a usual name', csv({ time: TIME, Threat: 'Malicious', Name: 'Port scan', ...ENDS }), 'Port scan'],
    ['a flag under a usual name', csv({ time: TIME, threat: 'true', title: 'Odd frame', ...ENDS }), 'Odd frame'],
    ['a heading beside a device’s name', csv({ time: TIME, signature: 'Attack', Name: 'plc-1', ...ENDS }), 'Attack'],
    ['a name in another script', cef('端口扫描', 'msg=Port scan'), '端口扫描'],
    ['a name that is no heading', cef('Odd frame on line 4', 'msg=It may follow a port scan'), 'Odd frame on line 4'],
    [
      'a threat’s family before its name',
      cef('IPS', 'attack=Web violation cs4Label=Protection Name cs4=Struts code execution'),
      'Struts code execution',
    ],
    [
      'a heading under a usual name',
      csv({ time: TIME, 'Event Name': 'Intrusion Detected', Details: 'Port scan', ...ENDS }),
      'Port scan',
    ],
    ['a name below the alert', jsonLines({ time: TIME, alert: { info: { name: 'Port scan' } }, ...ENDS }), 'Port scan'],
  ])('with %s', async (_, text, signature) => expect(await readSignatures(text)).toEqual([signature]));

  test('is asked about if a bare name has single words, and another column known threats', async () => {
    const { message } = await catchQuestion(csv({ time: TIME, name: 'sensor-east', what: 'Port scan', ...ENDS }));
    expect(message).toBe('“name” and “what” could each be the signature');
  });

  test('is asked about if a description has sentences, and another column known threats', async () => {
    const { message } = await catchQuestion(
      csv({ time: TIME, description: 'Somebody did this.', model: 'Port scan', ...ENDS }),
    );
    expect(message).toBe('“description” and “model” could each be the signature');
  });

  test.each([
    [{ displayName: 'mimikatz.exe', detectionType: 'Credential theft' }, 'detectionType'],
    [{ activity: 'update', riskEventType: 'passwordSpray' }, 'riskEventType'],
    [{ rule: 'LAN-2-OT', info: 'SMB brute force' }, 'info'],
  ])('is asked about in %j, with known threats as the guess', async (fields, guess) => {
    expect((await catchQuestion(csv({ time: TIME, ...fields, ...ENDS }))).preview.columns.signature).toBe(guess);
  });

  test.each([csv, jsonLines])('“None” is no threat in a proxy’s log, but elsewhere a rule’s name', async (write) => {
    const request = (threatname, action) => ({ time: TIME, threatname, action, reason: action, ...ENDS });
    const log = write(request('None', 'Allowed'), request('Trojan.Agent', 'Blocked'));
    expect(await readSignatures(log)).toEqual(['Trojan.Agent']);
    expect((await importText(log)).summary).toMatchObject({ skipped: 1, rejectedCount: 0 });
    expect(await readSignatures(write({ time: TIME, signature: 'None', ...ENDS }))).toEqual(['None']);
  });
});

test('a nested direction and ports tell who called, and the first event goes before the finding’s creation', async () => {
  const finding = (connectionDirection) => ({
    title: 'SSH brute force',
    createdAt: '2026-03-17T09:20:00Z',
    instance: { privateIpAddress: '10.0.0.2' },
    service: { eventFirstSeen: TIME, connectionDirection, remoteIp: '203.0.113.7', remotePort: 22, localPort: 50111 },
  });
  expect(await importAlerts(jsonLines(finding('OUTBOUND'), finding('INBOUND')))).toMatchObject([
    { time: TIME, source: '10.0.0.2', target: '203.0.113.7', port: 22 },
    { time: TIME, source: '203.0.113.7', target: '10.0.0.2', port: 50111 },
  ]);
});

test('a host beside a private target is asked about, unless it stays the same, as a sensor does', async () => {
  const alert = (host_ip) => ({ time: TIME, signature: 'Port scan', host_ip, dest_ip: '10.0.0.9' });
  const { preview } = await catchQuestion(csv(alert('10.0.0.2'), alert('10.0.0.3')));
  expect(preview.columns).toMatchObject({ source: 'host_ip', target: 'dest_ip' });
  expect(await importAlerts(csv(...Array(3).fill(alert('10.0.0.2'))))).toHaveLength(3);
});

test('an actor’s id is an account, a magnitude is a severity, and a share from 0 to 1 is none', async () => {
  const alert = { time: TIME, signature: 'Password spray', src_ip: '203.0.113.7' };
  const first = async (more) => (await importAlerts(jsonLines({ ...alert, ...more })))[0];
  expect((await first({ actor: { alternateId: 'ana@corp.example' } })).target).toBe('account ana');
  expect((await first({ Magnitude: 8 })).severity).toBe('high');
  expect((await first({ score: 0.87 })).severity).toBe('unknown');
});

test('Sentinel’s rows of one alert count once, unless they name another device', async () => {
  const row = (SystemAlertId, Status, CompromisedEntity) => ({
    TimeGenerated: TIME,
    AlertName: 'Port scan',
    SystemAlertId,
    Status,
    CompromisedEntity,
  });
  const rows = [
    row('a', 'Resolved', 'ws-1'),
    row('a', 'New', 'ws-1'),
    row('b', 'New', 'ws-1'),
    row('b', 'New', 'ws-2'),
  ];
  for (const write of [csv, jsonLines])
    expect((await importText(write(...rows))).summary).toMatchObject({ imported: 3, skipped: 1 });
});

test('key=value pairs: their zone, their way with addresses, and a firewall’s rule among threats', async () => {
  const line = (rest) => `time="2026-03-17 10:00:00" tz=+0100 src=10.0.0.2:50100:X1 dst=10.0.0.3:443:X0 ${rest}\n`;
  const text =
    line('action=Accept rule_name="Web in"') + line('action=Prevent protection_name="Kestrel probe" severity=High');
  expect(await importAlerts(text)).toMatchObject([{ ...PROBE, port: 443 }]);
  expect((await importText(text)).summary).toMatchObject({ skipped: 1, rejected: [] });
});

test('the free text at the end of a line goes before a rule’s number', async () => {
  const line = `signature=1:9:1 priority=1 timestamp=${Date.parse(TIME) / 1000} src=10.0.0.2:80 dst=10.0.0.3:80 message: Kestrel probe`;
  expect(await importAlerts(line)).toMatchObject([PROBE]);
});

test('where a CEF header says the same on every line, the field that names threats is the signature', async () => {
  const threats = ['Port scan', 'SMB password guessing', 'SQL injection attempt'];
  const text = threats.map((name) => cef('Model hit', `msg=It saw a ${name} cs1=${name} cs1Label=Model`)).join('');
  expect(await readSignatures(text)).toEqual(threats);
});

test('a severity may be a level of a log', async () => {
  const rows = ['Critical', 'Alert'].map((level) => ({
    time: TIME,
    signature: 'Odd',
    ...ENDS,
    'Threat Severity': level,
  }));
  expect(await importAlerts(csv(...rows))).toMatchObject([{ severity: 'critical' }, { severity: 'high' }]);
});

test('a signature column that is empty throughout is asked about', async () => {
  const question = await catchQuestion(csv({ _time: TIME, search_name: '', ...ENDS, note: 'Port scan' }));
  expect(question).toMatchObject({ doubt: 'columns', preview: { fields: expect.arrayContaining(['note']) } });
});
