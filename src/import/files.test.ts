// Files as people really save them, and files that cannot be used.
import { gzipSync } from 'node:zlib';
import { strToU8, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { Case } from '../engine/case';
import { analyseFiles, formatNodeLine, exportReport, tools, toUploads } from '../testing/engine';
import { importAlerts, importText } from '../testing/import';

const ROWS = [
  ['time', 'signature', 'src_ip', 'dest_ip', 'severity'],
  ['2026-03-14 10:00:00', 'Überlauf im Café', '10.0.0.1', '10.0.0.2', 'high'],
  ['2026-03-14 11:00:00', 'Port scan', '10.0.0.2', '10.0.0.3', ''],
];
const formatTable = (separator = ',', newline = '\n', rows = ROWS) =>
  rows.map((row) => row.join(separator)).join(newline) + newline;
const CLEAN = formatTable();

function createWorkbook(sheets) {
  const cell = (value) =>
    typeof value === 'number' ? `<c s="1"><v>${value}</v></c>` : `<c t="inlineStr"><is><t>${value}</t></is></c>`;
  const formatRow = (row, i) =>
    `<row r="${i + 1}">${row.map((value, j) => cell(value).replace('<c', `<c r="${'ABCDEF'[j]}${i + 1}"`)).join('')}</row>`;
  const relation = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
  const parts = {
    'xl/workbook.xml': `<workbook xmlns:r="${relation}"><sheets>${sheets.map((_, i) => `<sheet name="S${i}" sheetId="${i + 1}" r:id="r${i}"/>`).join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>${sheets.map((_, i) => `<Relationship Id="r${i}" Type="${relation}/worksheet" Target="worksheets/sheet${i}.xml"/>`).join('')}<Relationship Id="s" Type="${relation}/styles" Target="styles.xml"/></Relationships>`,
    'xl/styles.xml': '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="22"/></cellXfs></styleSheet>',
    ...Object.fromEntries(
      sheets.map((rows, i) => [
        `xl/worksheets/sheet${i}.xml`,
        `<worksheet><sheetData>${rows.map(formatRow).join('')}</sheetData></worksheet>`,
      ]),
    ),
  };
  return zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)])));
}
const WITH_DATES = ROWS.map((row, i) => (i ? [46095 + (9 + i) / 24, ...row.slice(1)] : row));

test.each([
  ['semicolons', formatTable(';')],
  ['tabs', formatTable('\t')],
  ['pipes', formatTable('|')],
  ['spaces after the commas', formatTable(', ')],
  ['CRLF', formatTable(',', '\r\n')],
  ['CR alone', formatTable(',', '\r')],
  ['no last line break', CLEAN.trimEnd()],
  [
    'every cell quoted',
    formatTable(
      ',',
      '\n',
      ROWS.map((row) => row.map((cell) => `"${cell}"`)),
    ),
  ],
  ['sep=;', `sep=;\r\n${formatTable(';')}`],
  ['a title row', `Alerts, week 11\n\n${CLEAN}`],
  ['a padded title row', `Alerts;;;;\nExported 2026-03-15;;;;\n;;;;\n${formatTable(';')}`],
  ['empty rows', `\n${CLEAN.replaceAll('\n', '\n,,,,\n  \n')}`],
  ['comments', `# exported today\n${CLEAN}# end\n`],
  ['a repeated header', formatTable(',', '\n', [ROWS[0], ROWS[1], ROWS[0], ROWS[2]])],
  ['empty cells left out at the end', CLEAN.replace(',\n', '\n')],
  [
    'an empty first column and a trailing separator',
    formatTable(
      ',',
      '\n',
      ROWS.map((row) => ['', ...row, '']),
    ),
  ],
  [
    'other names and case',
    CLEAN.replace(/.*/, 'TIME (UTC), Rule Name ,Source Address,Dst-IP,SEVERITY').replace('high', 'HIGH'),
  ],
  ['a byte order mark', `\ufeff${CLEAN}`],
  ['UTF-16', Buffer.from(`\ufeff${formatTable('\t', '\r\n')}`, 'utf16le')],
  ['UTF-16, big-endian', Buffer.from(`\ufeff${CLEAN}`, 'utf16le').swap16()],
  ['Windows-1252', Buffer.from(CLEAN, 'latin1')],
  ['Windows-1252, far down', Buffer.from(CLEAN.replace('\n', '\n'.repeat(200_000)), 'latin1')],
  ['gzip', gzipSync(CLEAN)],
  ['gzip in a zip', zipSync({ 'logs/a.gz': gzipSync(CLEAN), '__MACOSX/._a': strToU8('x') })],
  ['xlsx', createWorkbook([[['Alerts'], ...WITH_DATES]])],
])('%s reads like a clean file', async (_, text) => {
  const clean = await analyseFiles(CLEAN);
  const report = await analyseFiles(text);
  expect(clean.nodes.map(formatNodeLine)).toEqual([
    'Überlauf im Café 10.0.0.1>10.0.0.2',
    'Port scan 10.0.0.2>10.0.0.3',
  ]);
  expect(report.sources).toMatchObject([{ imported: 2, skipped: 0, rejected: [] }]);
  expect(JSON.stringify(report.nodes).replace(/"source":"file1[^"]*"/g, '"source":"file1"')).toBe(
    JSON.stringify(clean.nodes),
  );
});

test.each([
  ['full-width digits and letters', '１０.０.０.１,ｗｓ-ａ,５０２,２'],
  ['numbers with an exponent', '10.0.0.1,ws-a,502,2E+00'],
])('%s read as plain ones', async (_, cells) => {
  const header = 'time,signature,src_ip,dest_host,dest_port,priority';
  expect(await importAlerts(`${header}\n1773482400,Scan,${cells}\n`)).toMatchObject([
    { source: '10.0.0.1', target: 'ws-a', port: 502, severity: 'medium' },
  ]);
});

test('a signature is one threat however its accents are composed', async () => {
  const rows = ['NFC', 'NFD'].map((form, i) => `${1773482400 + i},${'Überlauf'.normalize(form)},a\n`);
  const { nodes } = await analyseFiles(`time,signature,host\n${rows.join('')}`);
  expect(nodes).toMatchObject([{ threat: 'Überlauf', alerts: 2 }]);
});

test.each(['\0', 'x\0', '\xff\xfe', 'x\xff\xfe'])('the bytes %j in one alert do not spoil the file', async (bytes) => {
  const text = `time,signature,host\n1773482400,odd${bytes}one,a\n${'1773482401,plain,b\n'.repeat(50)}`;
  const { nodes } = await analyseFiles(Buffer.from(text, 'latin1'));
  expect(nodes).toMatchObject([{ alerts: 1 }, { threat: 'plain', alerts: 50 }]);
});

test('multi-byte characters survive every chunk edge', async () => {
  const { nodes } = await analyseFiles(`time,signature,host\n${`1773482400,${'€😀'.repeat(20)},a\n`.repeat(30_000)}`);
  expect(nodes).toMatchObject([{ threat: '€😀'.repeat(20), alerts: 30_000 }]);
});

test('each sheet of a workbook is a source', async () => {
  const report = await analyseFiles(
    createWorkbook([
      WITH_DATES,
      [
        ['name', 'ip'],
        ['plc', '10.0.0.3'],
      ],
    ]),
  );
  expect(report.sources.map(({ name, holds }) => `${name} ${holds}`)).toEqual([
    'file1/S0 alerts',
    'file1/S1 inventory',
  ]);
  expect(report.nodes[1].target).toBe('plc');
});

test('bad rows are listed with line and reason, and keep their record numbers', async () => {
  const good = ROWS[2].join();
  const rows = [
    ROWS[0].join(),
    'soon,a,10.0.0.1,10.0.0.2,',
    `${ROWS[1][0]},"two\nlines",10.0.0.1,10.0.0.2,`,
    `${ROWS[1][0]},short,10.0.0.1`,
    `${good},extra`,
    good.replace('Port scan', ''),
    good.replace('0.3', '0.300'),
    good.replace('Port', '"Port'),
    good,
    good.slice(0, -3),
  ];
  const { sources, nodes } = await analyseFiles(rows.join('\n'));
  expect(sources[0].rejected.map(({ line, reason }) => `${line}: ${reason}`)).toEqual([
    '2: “soon” is not a time that can be read',
    '5: it has only 3 of the table’s 5 cells',
    '6: it has 6 cells, but the table has 5 columns',
    '7: it has no signature',
    '8: “10.0.0.300” is not an address or a host name',
    '9: a quote in it is never closed',
    '11: the file is cut off in this row',
  ]);
  expect(nodes.map((node) => [node.threat, ...node.evidence[0].records])).toEqual([
    ['two lines', 2],
    ['Port scan', 8],
  ]);
});

describe('an unusable file names its cause, and what was loaded stays', () => {
  const packRepeatedly = (depth) => (depth ? gzipSync(packRepeatedly(depth - 1)) : CLEAN);
  test.each([
    ['nothing', '', 'it is empty'],
    ['prose', 'Dear all,\nplease find the alerts attached.\n', 'it is not a table of alerts'],
    ['binary', Uint8Array.from({ length: 999 }, (_, i) => (i * i * 7919) % 251), 'it is not'],
    ['a capture', Uint8Array.of(0xd4, 0xc3, 0xb2, 0xa1, 2, 0), 'a packet capture'],
    ['HTML', '<!doctype html><p>Sign in', 'XML or HTML'],
    ['a cut gzip', gzipSync(CLEAN).subarray(0, 50), 'damaged or cut off'],
    ['a cut zip', zipSync({ a: strToU8(CLEAN) }).subarray(0, 90), 'damaged or cut off'],
    ['only bad rows', 'time,signature,host\nsoon,a,b\n', 'on line 2, “soon” is not a time'],
    ['archives in archives', packRepeatedly(4), 'nests archives more than 3 deep'],
    ['a bomb', gzipSync(Buffer.alloc(300 * 2 ** 20)), 'times its size'],
    ['an endless row', `${CLEAN}${'x'.repeat(20 * 2 ** 20)}`, 'line 4 is over the limit of 8 MB'],
    ['deep JSON', `[{"a":${'['.repeat(5000)}`, 'nests deeper than the limit'],
    [
      'free text as signature',
      `time,signature,host\n${Array.from({ length: 50_001 }, (_, i) => `1773482400,${i}x,a\n`).join('')}`,
      'different signatures',
    ],
  ])('%s', async (_, text, cause) => {
    const open = await Case.open(tools);
    const { failures } = await open.add(toUploads([CLEAN, text]));
    expect(failures).toEqual([{ name: 'file2', message: expect.stringContaining(cause) }]);
    expect((await exportReport(open)).nodes).toHaveLength(2);
  });
});

describe('columns in doubt', () => {
  test.each([
    [
      'no header',
      formatTable(',', '\n', ROWS.slice(1)),
      { time: 'column 1', signature: 'column 2', source: 'column 3', target: 'column 4' },
    ],
    [
      'unknown names',
      CLEAN.replace(/.*/, 'wann,was,wer,wen,wie'),
      { time: 'wann', signature: 'was', source: 'wer', target: 'wen' },
    ],
    ['a second address under an unknown name', CLEAN.replace('dest_ip', 'peer'), { source: 'src_ip', target: 'peer' }],
  ])('%s is asked about with a guess, and the answer is remembered', async (_, text, guess) => {
    const open = await Case.open(tools);
    const [{ doubt, preview }] = (await open.add(toUploads([text]))).questions;
    expect(doubt).toBe('columns');
    expect(preview.columns).toMatchObject(guess);
    expect(await open.add(toUploads([text]), [{ header: preview.header, columns: preview.columns }])).toEqual({
      failures: [],
      questions: [],
    });
    expect((await exportReport(open)).nodes.map(formatNodeLine)).toEqual(
      (await analyseFiles(CLEAN)).nodes.map(formatNodeLine),
    );
  });
});

test('files are told apart by their content', async () => {
  const files = {
    alerts: ['time,name,ip,host\n1773482400,Odd,10.0.0.1,a\n', 'time,signature,host\n'],
    inventory: [
      'name,criticality\na,High\nb,Low\n',
      'Name,IP,OS,Last seen\na,10.0.0.1,Linux,2026-03-01\n',
      'hostname\na\n',
      'subnet,zone\n10.0.0.0/8,x\n',
    ],
    matrix: [',a,b\nOdd,h,LOW\n', 'Table 2;;\nthreat;a;10.0.0.2\nOdd;0,9;0,1\n'],
  };
  for (const [holds, texts] of Object.entries(files)) {
    for (const text of texts) expect((await analyseFiles(text)).sources[0].holds, text).toBe(holds);
  }
});

test('a cancelled load changes nothing', async () => {
  const open = await Case.open(tools);
  const stopAt = (doing) => (progress) => {
    if (progress.doing.startsWith(doing)) throw new Error('stop');
  };
  for (const doing of ['Reading', 'Linking', 'Ranking'])
    await expect(open.add(toUploads([CLEAN]), [], stopAt(doing))).rejects.toThrow('stop');
  expect(open.snapshot.sources).toEqual([]);
});

test('a log whose lines end in carriage returns keeps every line', async () => {
  const lines = [1, 2, 3].map((n) => `CEF:0|V|P|1|7|Rule ${n}|5|rt=177348240${n}000 src=10.0.0.1 dst=10.0.0.2`);
  expect((await analyseFiles(lines.join('\r'))).sources[0].imported).toBe(3);
});

test('a matrix may have its threats in any column, and remarks; an inventory may end in a total', async () => {
  const matrix = 'D1,threat,D2,Remarks\nHigh,a,Low,checked\nLow,b,High,\n';
  const { sources } = await analyseFiles(CLEAN, matrix, 'name,ip,type\nD1,10.0.0.1,PLC\nTotal,,\n');
  expect(sources.slice(1)).toMatchObject([
    { holds: 'matrix', imported: 2 },
    { holds: 'inventory', imported: 1, skipped: 1 },
  ]);
});

test.each([
  ['[**] [1:384:8] ICMP PING [**]\n[Priority: 3]\n03/17-09:01:00.123456 10.0.0.1 -> 10.0.0.5\n', 'snort -A fast'],
  ['** Alert 1773738000.123: - syslog,sshd,\n2026 Mar 17 09:00:00 (srv-1) any->/var/log/auth.log\n', 'alerts.json'],
  ['# Nmap 7.94 scan initiated\nHost: 10.0.3.1 (plc-1)\tStatus: Up\n', '-oX'],
])('a tool’s output that is not read is refused with the one that is: %j', async (text, advice) => {
  await expect(importText(text)).rejects.toThrow(advice);
});
