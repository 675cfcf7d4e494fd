// A template is only a quicker way to what the parser gives. These hold the two equal on hostile input.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { noCheckpoint } from '../../model/task';
import { Cells } from '../../table/cells';
import { importAlerts } from '../../testing/import';
import { readAlerts } from '../alerts/read';
import { planImport } from '../import-plan';
import { cefSyntax } from '../formats/cef';
import { fastLogSyntax } from '../formats/fast-log';
import { keyValueSyntax } from '../formats/key-values';
import { firepowerSyntax } from '../formats/firepower';
import { leefSyntax } from '../formats/leef';
import { panOsSyntax } from '../formats/pan-os-syslog';
import { detectLayout } from '../layouts';
import { SAMPLE_RECORDS, RecordTally } from '../layouts/layout';
import { importFile } from '../read';
import { TimeReader } from '../time/time-reader';

fc.configureGlobal({ seed: 20 });

const LOGS = [
  [
    cefSyntax,
    'CEF:0|Acme|IDS|1.2|77|Port scan|5|rt=1773738000000 cat=Odd thing src=10.0.0.1 dst=10.0.0.2 dpt=502 duser=ann',
  ],
  [
    cefSyntax,
    '<134>Mar 17 09:00:00 fw-1 ids[412]: CEF:0|Acme|IDS|1|7|Scan é|High|src=10.0.0.1 msg="a\\=b" fname=c:\\\\a cs1=T1046\\\\ cs1Label=technique dst= name=x src=b',
  ],
  [
    fastLogSyntax,
    '03/17/2026-09:00:00.123456  [**] [1:2001:3] Port scan [**] [Classification: Odd] [Priority: 2] {TCP} 10.0.0.1:4000 -> 10.0.0.2:502',
  ],
  [fastLogSyntax, 'Mar 17 09:00:00 ids snort[7]: [1:2001:3] <eth0> "Ping" [Priority: 2] {ICMP} 10.0.0.1:8 -> 10.0.0.2'],
  [
    keyValueSyntax,
    'date=2026-03-17 time=09:00:00 logid="04" subtype="ips" severity="high" srcip=10.0.0.1 dstip=10.0.0.2 attack="Port scan" user="N/A" msg="a \\"b\\"" path=c:\\a',
  ],
  [
    keyValueSyntax,
    '<13>1 2026-03-17T09:00:00Z fw-1 signature=Port scan; src=10.0.0.1, dst=fe80::1|at=03-17 09:00 user=',
  ],
  [keyValueSyntax, 'Mar 17 09:00:00 gw [attack:"Port scan"; src:"10.0.0.1"; dst:"10.0.0.2"; severity:"3"]'],
  [
    leefSyntax,
    '<13>Mar 17 09:00:00 fw-1 LEEF:1.0|Acme|IDS|1|Scan seen|devTime=1773738000000\tcat=Odd\tsrc=10.0.0.1\tdst=10.0.0.2\turl="a=b c"',
  ],
  [leefSyntax, 'LEEF:2.0|Acme|IDS|1|Scan|^|devTime=1773738000000^cat=Scan^src=10.0.0.1^dst=10.0.0.2^usrName=a\\\\b'],
  [
    firepowerSyntax,
    '2026-03-17T09:00:00Z ftd %FTD-1-430001: SrcIP: 10.0.0.1, DstIP: 10.0.0.2, Priority: 1, Message: "Scan, again", Rule: a, Old Policy: b, Note: c, d',
  ],
  [
    panOsSyntax,
    `<14>Mar 17 10:00:05 fw-1 1,2026/03/17 10:00:05,0042,THREAT,spyware,1,2026/03/17 10:00:00,10.0.0.1,10.0.0.2${','.repeat(23)}"a,b",Scan,any,high,,x,2026-03-17T10:00:00+01:00,`,
  ],
] as const;

/** These are skipped, so a file of them holds no alerts. */
const OTHER_EVENTS = [
  [firepowerSyntax, 'Mar 17 09:00:00 ftd : %FTD-6-302013: Built inbound TCP connection 7'],
  [panOsSyntax, '1,2026/03/17 10:00:05,0042,TRAFFIC,end,1,2026/03/17 10:00:00,10.0.0.1,"a,b"'],
] as const;

const ALERT = {
  time: 1773738000,
  rule: { name: 'Port scan', class: 'Odd', mitre: { id: ['T1046', 'T1595'] } },
  signature: 'Port scan',
  severity: 3,
  src_ip: '10.0.0.1',
  dest_ip: ['127.0.0.1', '10.0.0.2'],
  dest_port: 502,
  user: 'ann',
  blocked: true,
  note: 'x',
};

const hostile = fc.constantFrom(
  ...'07aZ.-+e:=|,;"\'\\[]{}<>#é \t\r\u00a0\u2028\ufeff',
  ...['', '', '12', '.0', 'n/a', '--', 'none', 'Label', ' k=', ' msg: ', ' [**]', '[1:2:3] ', '<a> ', 'CEF:0|'],
  ...[
    '\\n',
    '\\"',
    '\\\\',
    '\\=',
    '\\u00e9',
    '\\u0',
    'false',
    '12345678901234567890',
    '2026-03-17T',
    ', Key: ',
    '\tcat=',
    '^',
  ],
);

/** The text with a few short runs replaced. */
const damage = (text: string) =>
  fc
    .array(fc.tuple(fc.nat(text.length), fc.constantFrom(0, 0, 1, 1, 2, 3, 4), hostile), { maxLength: 3 })
    .map((edits) =>
      edits.reduce((edited, [at, cut, insert]) => edited.slice(0, at) + insert + edited.slice(at + cut), text),
    );

const omitEmpty = (entries) => Object.fromEntries(entries.filter(([, value]) => value));

describe.each([...LOGS, ...OTHER_EVENTS])('log %#', (syntax, example) => {
  const learn = (line) => {
    const record = syntax.parse(line.trim());
    return record && syntax.learnShape(`${line}\n`, record);
  };

  test('a line that fits a template has the fields that the parser gives', () => {
    let fitted = 0;
    const lines = damage(example).chain((first) =>
      fc.tuple(fc.constant(first), fc.array(damage(first), { minLength: 30, maxLength: 30 })),
    );
    fc.assert(
      fc.property(lines, ([first, others]) => {
        const shape = learn(first);
        const cells = new Cells();
        for (const line of shape ? others.filter((other) => other !== first) : []) {
          cells.use(new TextEncoder().encode(`${line}\nnext=1\n`));
          if (shape.template.match(cells, 0) < 0) continue;
          fitted++;
          const parsed = syntax.parse(line.trim());
          const all = shape.addComputedCell?.(cells) ?? cells;
          const read = Object.entries(shape.numbered).map(([field, cell]) => [field, all.text(cell)]);
          expect(omitEmpty(read), line).toEqual(omitEmpty(Object.entries(parsed)));
        }
      }),
      { numRuns: 150 },
    );
    expect(fitted).toBeGreaterThan(20);
  });
});

/** All that is read from a file, and how many of its records were parsed. */
async function read(text, usesTemplates) {
  const layout = await detectLayout(new Blob([text]));
  const { planner } = await planImport({ ...layout, sampleAcrossFile: undefined }, { holds: 'alerts' });
  const tally = new RecordTally();
  let parsed = 0;
  const scan = (reader) =>
    layout.scan({
      ...reader,
      rows: undefined,
      sameShape: usesTemplates ? reader.sameShape : undefined,
      record(record, place) {
        parsed++;
        return reader.record(record, place);
      },
    });
  const source = {
    layout: { ...layout, scan, ranges: undefined },
    options: {},
    planner,
    clock: new TimeReader({ year: 2026, dateOrder: 'dmy' }),
    fileBytes: text.length,
  };
  const result = { tally, ...(await readAlerts(source, { tally })) };
  // Only with templates does a JSON line count its line feed.
  if (layout.id === 'jsonl') result.alerts.columns.length.fill(0);
  return { result, parsed };
}

test('a JSON line’s length counts its line feed, since saved verdicts name a record by its bytes', async () => {
  const line = '{"time":"2026-03-17T10:00:00Z","signature":"Port scan","src_ip":"10.0.0.1","dest_ip":"10.0.0.2"}\n';
  const { alerts } = await importFile({ name: 'a', blob: new Blob([line, line]), modified: 0 }, {}, [], noCheckpoint);
  expect([...alerts.columns.length]).toEqual([line.length, line.length]);
});

const FILES = [
  ...LOGS.map(([, line], i) => [line, (lines) => lines.join(i % 2 ? '\n' : '\r\n')]),
  [JSON.stringify(ALERT), (records) => `[${records.join()}]`],
  [JSON.stringify(ALERT), (records) => records.join('\n')],
  [`<13>Mar 17 09:00:00 ids-1 tool[7]: ${JSON.stringify(ALERT)}`, (lines) => lines.join('\r\n')],
  [JSON.stringify(ALERT, undefined, 1), (records) => `{"results": [\n${records.join(',\n')}`],
];

test.each(FILES)('file %# reads the same with templates as without', async (example: string, write) => {
  // A lost bracket or quote would leave few records of a JSON file to compare.
  const marks = (text) => text.replace(/"(?:[^"\\\n]|\\.)*"|[^"[\]{}]/g, '');
  const records = damage(example).filter((text) => !example.startsWith('{') || marks(text) === marks(example));
  const text = write([...Array(SAMPLE_RECORDS).fill(example), ...fc.sample(records, 1000)]);
  const quick = await read(text, true);
  const plain = await read(text, false);
  expect(quick.result).toEqual(plain.result);
  expect(plain.result.tally.imported).toBeGreaterThan(SAMPLE_RECORDS + 200);
  expect(quick.parsed).toBeLessThan(plain.parsed - SAMPLE_RECORDS - 50);
});

test('lists and escapes read the same on a line that is parsed as on one that fits a template', async () => {
  const record = {
    ...{
      '@timestamp': '2026-03-17T09:00:00Z',
      rule: { name: 'Odd "launch"' },
      host: { name: 'ws-a', ip: ['::1', '169.254.0.1', '10.0.0.2'] },
    },
    ...{ user: { name: 'CORP\\Bo', target: { name: 'ana' } }, process: { executable: 'C:\\Tools\\Job.exe' } },
  };
  const [first, ...others] = await importAlerts(`${JSON.stringify(record)}\n`.repeat(3));
  expect(first).toMatchObject({ target: '10.0.0.2', entities: ['account ana', 'account bo', 'file job.exe'] });
  expect(others).toEqual([first, first]);
});
