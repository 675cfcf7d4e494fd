import fc from 'fast-check';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { Case } from '../../../engine/case';
import { noCheckpoint } from '../../../model/task';
import { analyseFiles, tools, toUploads } from '../../../testing/engine';
import { createAlertRows, formatRowsXml, createWorkbook } from '../../../testing/workbook';
import { unpack } from '../unpack';

async function unpackToCsv(sheet, options?) {
  const { value } = await unpack(toUploads([createWorkbook({ sheet }, options)])[0], noCheckpoint).next();
  return value.message ?? value.blob.text();
}
const stray = (reference) => `<c r="${reference}" t="inlineStr"><is><t>stray</t></is></c>`;

test.each([
  ['shared text in runs, without its phonetic hint', '<c t="s"><v>1</v></c>', 'Port scan'],
  ['a formula’s result', '<c t="str"><f>A1&amp;"x"</f><v>ax</v></c>', 'ax'],
  ['escapes', '<c t="str"><v>&lt;&#128512;&#xE9;_x0041_ _x005F_x0041_&amp;lt;</v></c>', '<😀éA _x0041_&lt;'],
  ['prefixed elements', '<x:c t="inlineStr"><x:is><x:t>a</x:t></x:is></x:c>', 'a'],
  ['a number, a flag and an error', '<c><v>5.02E2</v></c><c t="e"><v>#N/A</v></c><c t="b"><v>1</v></c>', '502,,true'],
  ['a date and a time', '<c s="2"><v>46095.416666666664</v></c>', '2026-03-14 10:00:00.000'],
  ['a date beside its time', '<c s="1"><v>46095</v></c><c s="1"><v>0.5</v></c>', '2026-03-14,12:00:00.000'],
  ['a number whose unit has letters of a date', '<c s="3"><v>12</v></c>', '12'],
  ['an epoch time in a date’s style', '<c s="1"><v>1773482400</v></c>', '1773482400'],
  ['empty cells', '<c r="A1" s="1"/><c r="C1"><v>1</v></c><c><v>2</v></c>', ',,1,2'],
])('a workbook’s cells: %s', async (_, cells, line) => {
  const strings = '<si><t/></si><si><r><t>Port </t></r><r><t>scan</t></r><rPh><t>hint</t></rPh></si>';
  expect(await unpackToCsv(`<row>${cells}</row>`, { strings })).toBe(`${line}\r\n`);
});

test('dates may count from 1904', async () => {
  expect(await unpackToCsv(formatRowsXml([[44633]]), { properties: '<workbookPr date1904="1"/>' })).toBe(
    '2026-03-14\r\n',
  );
});

test('any table of text comes out as it went in', async () => {
  const cell = fc.string({ unit: fc.constantFrom(...'a,";\n<&é😀 ') }).map((text) => `(${text})`);
  const escaped = (text) => text.replace(/[<&😀]/gu, (sign) => `&#${sign.codePointAt(0)};`);
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(cell, cell), { minLength: 1 }), async (rows) => {
      const text = await unpackToCsv(formatRowsXml(rows.map((row) => row.map(escaped))));
      expect(Papa.parse(text, { delimiter: ',', newline: '\r\n', skipEmptyLines: true }).data).toEqual(rows);
    }),
    { seed: 1, numRuns: 40 },
  );
});

test('a stray cell in the far corner is one rejected row, under its own number', async () => {
  const sheet = `${formatRowsXml(createAlertRows(3))}<row r="1048576">${stray('XFD1048576')}</row>`;
  expect((await unpackToCsv(sheet)).length).toBeLessThan(2.2e6);
  expect((await analyseFiles(createWorkbook({ sheet }))).sources).toMatchObject([
    { imported: 3, rejected: [{ line: 1048576 }] },
  ]);
});

test('a stray cell beside a record changes nothing', async () => {
  const sheet = formatRowsXml(createAlertRows(3));
  const { nodes } = await analyseFiles(createWorkbook({ sheet: sheet.replace(/<\/row>$/, `${stray('XFD4')}</row>`) }));
  expect(nodes).toEqual((await analyseFiles(createWorkbook({ sheet }))).nodes);
});

test.each([
  ['cut XML', '<row><c', 'damaged'],
  ['a missing string', '<row><c t="s"><v>7</v></c></row>', 'damaged'],
  ['a row past the last', '<row r="4000000000"><c><v>1</v></c></row>', 'damaged'],
  [
    'scattered cells',
    `<row>${'<c><v>1</v></c>'.repeat(16_000)}</row>${formatRowsXml([[1]]).repeat(20_000)}`,
    'far apart',
  ],
])('a workbook with %s is refused', async (_, sheet, cause) => {
  expect(await unpackToCsv(sheet)).toContain(cause);
});

const COVERS = {
  prose: [['Alert export'], ['Made on 2026-03-14 10:00 for the night shift.'], ['Ask the SOC, not IT.']],
  labels: [['Read me'], ['Exported', 46095.5], ['From', 46090], ['Sensor', '10.0.0.9'], ['By', 'SOC']],
  fields: [
    ['Field', 'Type', 'Classification'],
    ['time', 'date', 'When it happened'],
    ['signature', 'text', 'The rule that fired'],
  ],
};

test.each([
  ...Object.entries(COVERS),
  [
    'Read me',
    [
      ['Name', 'Description'],
      ['Alerts', 'All that the sensor raised'],
    ],
  ],
])('the cover sheet “%s” is passed over, and named', async (name, rows) => {
  const { sources } = await analyseFiles(
    createWorkbook({ [name]: formatRowsXml(rows), Alerts: formatRowsXml(createAlertRows(3)) }),
  );
  expect(sources).toMatchObject([{ name: 'file1/Alerts', imported: 3 }]);
  expect(sources[0].assumed.join()).toContain(`“file1/${name}” was passed over`);
});

test('a sheet of records that cannot be read is no cover, and nor is a workbook of covers alone', async () => {
  const unreadable = formatRowsXml([createAlertRows(0)[0], ['soon', 'Rule 1', '10.0.0.1', '10.0.0.2']]);
  const prose = formatRowsXml(COVERS.prose);
  const long = formatRowsXml([['time', 'signature', 'host'], ...Array(50).fill(['soon', 'Rule 1', 'plc'])]);
  const files = [
    createWorkbook({ good: formatRowsXml(createAlertRows(3)), Notes: unreadable, long }),
    createWorkbook({ a: prose, b: prose }),
  ];
  const { failures, questions } = await (await Case.open(tools)).add(toUploads(files));
  expect([...failures, ...questions].map(({ name }) => name).sort()).toEqual([
    'file1/Notes',
    'file1/long',
    'file2/a',
    'file2/b',
  ]);
});
