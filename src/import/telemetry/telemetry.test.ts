import fc from 'fast-check';
import { expect, test } from 'vitest';
import { getCellText } from '../../model/telemetry';
import { createTestCase } from '../../testing/engine';
import { NumberReader } from './numbers';

async function dump(text, options?) {
  const [{ telemetry, summary }] = (await createTestCase({ text, options })).snapshot.sources;
  const cells = (column) =>
    Array.from(column.numbers, (value, row) => (Number.isNaN(value) ? getCellText(column, row) : value));
  const columns = telemetry.columns.filter(
    ({ name }) => name !== telemetry.roles.time && name !== telemetry.roles.date,
  );
  return {
    roles: telemetry.roles,
    time: [...(telemetry.time ?? [])],
    rejected: summary.rejected,
    ...Object.fromEntries(columns.map((column) => [column.name, cells(column)])),
  };
}

const CLEAN = `time,src_ip,dst_ip,proto,bytes,rate,syn,label
2026-03-02T08:00:00Z,10.0.0.1,10.0.0.2,tcp,1500,0.5,true,normal
2026-03-02T08:00:01Z,10.0.0.3,10.0.0.2,udp,64,,false,scan
2026-03-02T08:00:02Z,10.0.0.3,10.0.0.2,udp,64,2.25,true,scan
`;

test('a table of flows is told from alerts, and its roles are found', async () => {
  expect(await dump(CLEAN)).toMatchObject({
    roles: { time: 'time', source: 'src_ip', target: 'dst_ip', label: 'label' },
    time: [0, 1, 2].map((second) => Date.UTC(2026, 2, 2, 8, 0, second)),
    proto: ['tcp', 'udp', 'udp'],
    bytes: [1500, 64, 64],
    rate: [0.5, '', 2.25],
    syn: [1, 0, 1],
  });
});

const [header, ...lines] = CLEAN.trim().split('\n');
function toJsonValue(cell) {
  if (cell === '') return null;
  return /^(?:true|false|\d+\.?\d*)$/.test(cell) ? JSON.parse(cell) : cell;
}

const ATTRIBUTES = header
  .split(',')
  .map((name) => `@ATTRIBUTE '${name}' string`)
  .join('\n');

const SPELLINGS = {
  'a German spreadsheet': CLEAN.replaceAll(',', ';')
    .replace('0.5', '0,5')
    .replace('2.25', '2,25')
    .replace('1500', '1.500')
    .replace('tcp', 'TCP'),
  'grouped thousands': CLEAN.replace('1500', '"1,500"'),
  'a title, blank rows, errors and a repeated header': `Flows\n\n${header}\n${lines[0]}\n,,,\n${header}\n${lines[1].replace(',,', ',#DIV/0!,')}\n${lines[2]}`,
  'JSON Lines': lines
    .map(
      (line) =>
        `${JSON.stringify(Object.fromEntries(line.split(',').map((cell, i) => [header.split(',')[i], toJsonValue(cell)])))}\n`,
    )
    .join(''),
  ARFF: `% flows\n@relation flows\n${ATTRIBUTES}\n@data\n${lines.join('\n% note\n').replace(',,', ', ? ,').replace('tcp', "'tcp'")}\n`,
};

test.each(Object.entries(SPELLINGS))('%s reads as the clean file does', async (_, text) => {
  expect(await dump(text)).toEqual(await dump(CLEAN));
});

test('a sparse ARFF record is filled in, and a misfit is rejected', async () => {
  const text =
    "@relation r\n@attribute a numeric\n@attribute b {'x, y', z}\n@attribute kind {0,1}\n@data\n{2 1}\n{0 7, 1 z}\n1,z\n";
  expect(await dump(text)).toMatchObject({
    roles: { label: 'kind' },
    a: [0, 7],
    b: ['x, y', 'z'],
    kind: [1, 0],
    rejected: [{ line: 8 }],
  });
});

test('what cannot be read one way says why', async () => {
  await expect(dump('a;b;label\n1,500;2;normal\n3,250;4;dos\n')).rejects.toThrow(
    'may group thousands or start decimals',
  );
  await expect(dump('0,1,2,normal\n3,4,5,dos\n', { holds: 'telemetry' })).rejects.toThrow('it has no header');
});

test('a record with no readable time is kept', async () => {
  expect((await dump(CLEAN.replace('2026-03-02T08:00:01Z', 'soon'))).time.map(Number.isNaN)).toEqual([
    false,
    true,
    false,
  ]);
});

test('a table of alerts with a column called label is still alerts', async () => {
  const open = await createTestCase('time,src,dst,label\n2026-03-02T08:00:00Z,10.0.0.1,10.0.0.2,Port scan\n');
  expect(open.snapshot.sources[0].summary.holds).toBe('alerts');
});

test('rates from 0 to 1 are no matrix', async () => {
  expect((await dump('duration,error_rate,same_rate,label\n0,0.1,1,normal\n0,1,0.25,dos\n')).roles.label).toBe('label');
});

test('numbers read as Number does, and nothing else reads as one', () => {
  const read = (text) => new NumberReader().read(new TextEncoder().encode(text), 0, text.length);
  const spellings = [String, (value) => value.toFixed(4), (value) => value.toExponential(5).toUpperCase()];
  fc.assert(
    fc.property(fc.double({ min: -1e20, max: 1e20, noNaN: true }), fc.constantFrom(...spellings), (value, spell) => {
      expect(Math.fround(read(spell(value)))).toBe(Math.fround(Number(spell(value))));
    }),
    { seed: 1, numRuns: 2000 },
  );
  for (const text of [
    '',
    '-',
    '.',
    '192.168.100.101',
    '10.0.0.1',
    '2026-03-02',
    '12:30',
    '0x10',
    '1e',
    '12ab',
    '1.2.3',
  ])
    expect(read(text)).toBeNaN();
  expect(['1,234,567.5', '1.234.567,5', "1'234'567.5"].map(read)).toEqual([1234567.5, 1234567.5, 1234567.5]);
});
