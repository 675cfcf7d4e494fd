// A template is only a quicker way to what the parser gives. These hold the two equal on hostile input.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Cells } from '../../table/cells';
import { readAlerts } from '../alerts/read';
import { planImport } from '../import-plan';
import { cefSyntax } from '../formats/cef';
import { fastLogSyntax } from '../formats/fast-log';
import { keyValueSyntax } from '../formats/key-values';
import { detectLayout } from '../layouts';
import { SAMPLE_RECORDS, RecordTally } from '../layouts/layout';
import { createLineTemplate } from '../layouts/lines';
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
  ...['\\n', '\\"', '\\\\', '\\=', '\\u00e9', '\\u0', 'false', '12345678901234567890'],
);

/** The text with a few short runs replaced. */
const damage = (text: string) =>
  fc
    .array(fc.tuple(fc.nat(text.length), fc.constantFrom(0, 0, 1, 1, 2, 3, 4), hostile), { maxLength: 3 })
    .map((edits) =>
      edits.reduce((edited, [at, cut, insert]) => edited.slice(0, at) + insert + edited.slice(at + cut), text),
    );

describe.each(LOGS)('log %#', (syntax, example) => {
  const learn = (line) => {
    const record = syntax.parse(line.trim());
    return record && createLineTemplate(syntax, `${line}\n`, record);
  };

  test('a line that fits a template has the fields that the parser gives', () => {
    let fitted = 0;
    const lines = damage(example).chain((first) =>
      fc.tuple(fc.constant(first), fc.array(damage(first), { minLength: 30, maxLength: 30 })),
    );
    fc.assert(
      fc.property(lines, ([first, others]) => {
        const template = learn(first);
        const cells = new Cells();
        for (const line of template ? others.filter((other) => other !== first) : []) {
          cells.use(new TextEncoder().encode(`${line}\nnext=1\n`));
          if (template.match(cells, 0) < 0) continue;
          fitted++;
          const parsed = syntax.parse(line.trim());
          expect(Object.keys(parsed)).toEqual(Object.keys(syntax.parse(first.trim())));
          const filled = Object.keys(parsed).filter((field) => parsed[field] !== undefined);
          expect(filled.map((field) => cells.text(template.fields.indexOf(field)))).toEqual(
            filled.map((field) => parsed[field]),
          );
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
  const { planner } = await planImport(layout, { holds: 'alerts' });
  const tally = new RecordTally();
  let parsed = 0;
  const scan = (reader) =>
    layout.scan({
      ...reader,
      sameShape: usesTemplates ? reader.sameShape : undefined,
      record(record, place) {
        parsed++;
        return reader.record(record, place);
      },
    });
  const source = {
    layout: { ...layout, scan },
    planner,
    clock: new TimeReader({ year: 2026, dateOrder: 'dmy' }),
    fileBytes: text.length,
  };
  return { result: { tally, ...(await readAlerts(source, { tally })) }, parsed };
}

const FILES = [
  ...LOGS.map(([, line], i) => [line, (lines) => lines.join(i % 2 ? '\n' : '\r\n')]),
  [JSON.stringify(ALERT), (records) => `[${records.join()}]`],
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
