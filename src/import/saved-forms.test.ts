// Files as people and spreadsheets save them.
import { expect, test } from 'vitest';
import { createTestCase } from '../testing/engine';
import { importAlerts, importText, listAlerts } from '../testing/import';
import { parseExpiry } from './indicators/builder';

const ALERT = { time: '2026-03-02T08:00:00Z', signature: 'Port scan', src_ip: '10.0.0.1', dest_ip: '10.0.0.2' };
const CSV = `${Object.keys(ALERT).join()}\n${Object.values(ALERT).join()}`;
const ONE_LINE = [JSON.stringify([ALERT]), JSON.stringify({ value: [ALERT] })];
const readSource = async (text) => (await createTestCase(text)).snapshot.sources[0];

test.each([CSV, ...ONE_LINE, JSON.stringify([ALERT], null, 2)])('a code fence around %j is ignored', async (text) => {
  const { alerts, summary } = await readSource(`\`\`\`json\r\n${text}\r\n\`\`\`\r\n`);
  expect(listAlerts(alerts)).toEqual(await importAlerts(text));
  expect(summary).toMatchObject({ imported: 1, rejectedCount: 0 });
});

test.each(ONE_LINE)('%s behind other text is refused with the cause', async (json) => {
  await expect(importText(`Here it is:\n\`\`\`json\n${json}\n\`\`\`\n`)).rejects.toThrow('inside a code fence');
  await expect(importText(`// From the API\n${json}\n`)).rejects.toThrow('behind a comment');
});

test.each([
  ['Here it is:\n```json\n', '\n```\n', 'inside a code fence'],
  ['// From the API\n', '', 'behind a comment'],
  ['/*\n From the API\n*/\n', '', 'behind a comment'],
])('indented JSON after %j is refused with the cause', async (before, after, cause) => {
  await expect(importText(before + JSON.stringify([ALERT], null, 2) + after)).rejects.toThrow(cause);
});

test('JSON without a valid record is refused as that', async () => {
  await expect(importText(JSON.stringify(ALERT).replace('}', ',}'))).rejects.toThrow('it is not valid JSON');
});

test.each([
  ['with its thousands grouped', { '61,489': 61489, '3.389,0': 3389, '5\u202f985': 5985 }],
  ['before other text', { '80,443': 80, '22.000': 22, '22/tcp': 22 }],
  ['after other text', { 'tcp/502': 502, 'https (443)': 443, '["445"]': 445, '443.0': 443, '-1': 0, '123456': 0 }],
  ['as the first of two usual ones', { '22,443': 22, '23 502': 23, '53,917': 53917 }],
  [
    'as one number where the file groups thousands',
    { '22,443': 22443, '61,489': 61489, '20.000': 20000, '20,000': 20000 },
  ],
  ['as the first of two where the file does not', { '22,830': 22, '8080': 8080, '21-23': 21, '22, 80,443': 22 }],
  ['in exponent form', { '4.43E+02': 443, '2,20E+01': 22, '6.1489E+04': 61489, '5.020000000000000000e+02': 502 }],
  [
    'as none if its digits do not settle it',
    { '6.15E+04': 0, '8.08E+03': 0, '6E+04': 0, '4.435E+02': 0, '7.0000E+04': 0 },
  ],
])('a port is read %s', async (_, spellings) => {
  const [header, row] = CSV.split('\n');
  const rows = Object.keys(spellings).map((port) => `${row},"${port}"\n`);
  const alerts = await importAlerts(`${header},dest_port\n${rows.join('')}`);
  expect(alerts.map(({ port }) => port)).toEqual(Object.values(spellings));
});

test('an inventory’s ports may be in exponent form too', async () => {
  const { inventory } = await readSource(
    'name,ip,open_ports\na,10.0.0.1,5.02E+02\nb,10.0.0.2,"22,4.43E+02,6.15E+04"\n',
  );
  expect(inventory.devices.map(({ ports }) => ports)).toEqual([[502], [22, 443]]);
});

test('colour codes, NULs and invisible marks are no part of any value', async () => {
  const header = 'time,signature,source_host,target,dest_port,severity,technique,user';
  const cells = ['2026-03-17T09:00:00Z', 'Port scan', 'ws-1', '10.0.0.2', '502', 'high', 'T1046', 'ana'];
  const spellings = [
    (cell) => `\x1b[1;31m${cell}\x1b[0m`,
    (cell) => `#033[32m${cell}#033[m`,
    (cell) => `\u200e${cell}\0\0`,
  ];
  const [plain] = await importAlerts(`${header}\n${cells}\n`);
  expect(plain).toMatchObject({ signature: 'Port scan', source: 'ws-1', port: 502, severity: 'high' });
  for (const spell of spellings) {
    const record = Object.fromEntries(header.split(',').map((field, i) => [field, spell(cells[i])]));
    expect(await importAlerts(JSON.stringify(record))).toEqual([plain]);
    expect(await importAlerts(`${header}\n${cells.map(spell)}\n`)).toEqual([plain]);
    const { inventory } = await readSource(JSON.stringify([{ name: spell('plc-1'), ip: spell('10.0.0.2') }]));
    expect(inventory.devices).toMatchObject([{ names: ['plc-1'], addresses: ['10.0.0.2'] }]);
  }
});

test('a line of a fast log may be coloured as a whole', async () => {
  const line = '03/17/2026-09:01:00.123456  [**] [1:384:8] Odd [**] [Priority: 3] {TCP} 10.0.0.1:1 -> 10.0.0.5:22';
  expect(await importAlerts(`\x1b[32m${line}\x1b[0m\n`.repeat(2))).toEqual(await importAlerts(`${line}\n`.repeat(2)));
});

test('rows that are numbered with a # have their values judged too', async () => {
  const text = `no,time,signature,target,user\n#1,${ALERT.time},Port scan,10.0.0.2,ana\n`;
  expect(await importAlerts(text)).toMatchObject([{ target: '10.0.0.2' }]);
});

test('Purdue levels are read though other words outnumber them', async () => {
  const { inventory } = await readSource('name,ip,purdue_level\na,10.0.0.1,2\nb,10.0.0.2,tbd\nc,10.0.0.3,see plan\n');
  expect(inventory.devices.map(({ level }) => level)).toEqual([2, undefined, undefined]);
});

test.each(['Our plant\n\nname\nD1\nD2\n', 'name,\nD1,\nD2,\n'])('%j is an inventory of one column', async (text) => {
  expect((await readSource(text)).inventory.devices.map(({ names }) => names)).toEqual([['D1'], ['D2']]);
});

test('readings keep their negatives in any spelling, and their times beside one that is none', async () => {
  const rows = ['0,−1.5,7', '1,(2.5),8', 'oops,3.5-,9', '3,４.５,7', '4,-5.5,8'];
  const { telemetry } = await importText(`Time,T1,T2\n${rows.join('\n')}\n`, { holds: 'telemetry' });
  expect([...telemetry.columns[1].numbers]).toEqual([-1.5, -2.5, -3.5, 4.5, -5.5]);
  expect([...telemetry.time]).toEqual([0, 1000, NaN, 3000, 4000]);
});

test.each(['+02:00', '+0200', '+02'])('an indicator expires at a time with the offset %s', (offset) => {
  expect(parseExpiry(`2027-03-01T02:00:00${offset}`)).toBe(Date.UTC(2027, 2, 1));
});

test('a matrix may have grades with an exponent, and accents as macOS stores them', async () => {
  const { matrix } = await importText('threat,plc,hmi\nRe\u0301seau,2.50E-01,1.00E+00\n');
  expect(matrix).toMatchObject([
    { threat: 'Réseau', grade: 0.25 },
    { threat: 'Réseau', grade: 1 },
  ]);
});
