import fc from 'fast-check';
import { expect, test } from 'vitest';
import { IndicatorListBuilder } from '../../import/indicators/builder';
import { findIndicators } from '../../import/indicators/parse';
import { formatIpv4, parseNetwork } from '../../model/address';
import { noCheckpoint } from '../../model/task';
import { formatAlertCsv, analyseFiles, createTestCase, exportReport, tools, toUploads } from '../../testing/engine';
import { recordCommand, queryInboxRows, recordVerdict, findNodeId } from '../../testing/triage';
import { Case } from '../case';
import { restoreCaseFile, writeCaseFile } from '../saving/case-files';
import { QUERIES } from '../queries';
import { matchAddress } from './lookup';
import { IndicatorPrefilter } from './prefilter';
import { searchRecordText } from './text-search';

const MD5 = '9e107d9d372bb6826bd81d3542a419d6';
const createListFile = (text) => ({ name: 'feed', text, options: { holds: 'indicators' } });

const formatEve = (fields) =>
  JSON.stringify({
    timestamp: '2026-03-02T10:00:00Z',
    event_type: 'alert',
    src_ip: '10.0.0.1',
    dest_ip: '192.0.2.1',
    alert: { signature: 'Something', severity: 3 },
    ...fields,
  }).replaceAll('/', '\\/');

test.each([
  ['203.0.113.7', { dest_ip: '203.0.113.7' }, true],
  ['203.0.113.7', { dest_ip: '203.0.113.70' }, false],
  ['203.0.113.7', { http: { xff: '203.0.113.7' } }, true],
  ['203.0.113.0/24', { src_ip: '203.0.113.255' }, true],
  ['203.0.113.0/24', { note: 'get http://203.0.113.9/a' }, true],
  ['120.0.0.0/8', { http: { http_user_agent: 'Chrome/120.0.0.0' } }, false],
  ['2001:db8::/32', { dest_ip: '2001:0DB8:0:0::5' }, true],
  ['bad.example', { dns: { rrname: 'a.b.BAD.example' } }, true],
  ['bad.example', { dns: { rrname: 'notbad.example' } }, false],
  ['bad.example', { dns: { rrname: 'bad.example.org' } }, false],
  ['bad.example', { note: 'first\nbad[.]example.' }, true],
  ['http://bad.example/a.ps1', { note: 'iwr (https://bad.example/a.ps1?x=1), then run' }, true],
  ['http://bad.example/a.ps1', { http: { hostname: 'bad.example', url: '/a.ps1' } }, true],
  ['http://bad.example/a.ps1', { http: { hostname: 'bad.example', url: '/b.ps1' } }, false],
  ['http://host.example/ana/', { note: 'http://host.example/ana/x' }, true],
  ['http://bad.example/', { dns: { rrname: 'bad.example' } }, true],
  ['http://bad.example:8080/', { note: 'http://bad.example:8080' }, true],
  ['http://bad.example:8080/', { note: 'http://bad.example/' }, false],
  [MD5, { fileinfo: { md5: MD5.toUpperCase() } }, true],
  [MD5, { fileinfo: { sha1: `${MD5}00000000` } }, false],
  [MD5, { fileinfo: { filename: `C:\\temp\\sample_${MD5}.exe` } }, true],
  ['ana@bad.example', { email: { from: '<Ana@bad.example>' } }, true],
])('%s in %j: %s', async (value, fields, matches) => {
  const { nodes } = await analyseFiles(formatEve(fields), createListFile(value));
  expect(nodes[0].indicators).toEqual(matches ? [value] : undefined);
});

test('a megabyte of dots and slashes does not hide what follows it', async () => {
  const note = `${'a.'.repeat(250_000)} ${'a.b/'.repeat(125_000)} bad.example`;
  const { nodes } = await analyseFiles(
    `${formatEve({})}\n${formatEve({ note })}`,
    createListFile('bad.example\nhttp://x.example/a'),
  );
  expect(nodes[0].indicators).toEqual(['bad.example']);
});

test('the prefilter passes every record that holds a match, and few others', () => {
  const values = ['bad.example', '203.0.113.7', '198.51.100.0/24', 'http://x.example/a', 'ana@mail.example', MD5];
  const builder = new IndicatorListBuilder();
  for (const value of values) builder.add(findIndicators(value), value);
  const list = builder.finish().indicators;
  const prefilter = new IndicatorPrefilter(list);
  const mayMatch = (record) => prefilter.mayMatch(Buffer.from(`x${record}x`), 1, 1 + Buffer.byteLength(record));
  const names = [...values, 'BAD.example', '198.51.100.9', '://198.51.100.9', 'bad', 'example', 'ana', 'mail.example'];
  const joints = String.raw`. . - _ @ / \ \\ \n \/ \u0026 :// :\/\/ [://] [.] (dot) {DOT} [at] [ " é n 1`.split(' ');
  const record = fc.array(fc.constantFrom(...names, ...joints, ' '), { maxLength: 5 }).map((parts) => parts.join(''));
  fc.assert(
    fc.property(record, (text) => mayMatch(text) || [...searchRecordText(list, text)].length === 0),
    { seed: 1, numRuns: 20_000, examples: [['bad[.]example'], ['bad(dot)example']] },
  );
  const harmless = Array.from({ length: 1000 }, (_, i) => formatEve({ note: `http://host${i}.good.example/a` }));
  expect(harmless.filter(mayMatch).length).toBeLessThan(10);
});

test('an indicator matches only up to its expiry', async () => {
  const alerts = formatAlertCsv([0, 2880].map((minute) => [minute, 'Beacon', '10.0.0.1', '203.0.113.7']));
  const { nodes } = await analyseFiles(alerts, 'indicator,valid_until\n203.0.113.7,2026-03-02\n');
  expect(nodes.map(({ indicators }) => indicators)).toEqual([['203.0.113.7'], undefined]);
});

test('an address is found in exactly the ranges that hold it', () => {
  const address = fc.nat(2 ** 12).map((low) => formatIpv4(0xc6330000 + low));
  const range = fc.tuple(address, fc.integer({ min: 20, max: 31 })).map((parts) => parseNetwork(parts.join('/')));
  fc.assert(
    fc.property(fc.array(range), address, (ranges, wanted) => {
      const builder = new IndicatorListBuilder();
      for (const { text } of ranges) builder.add(findIndicators(text), text);
      const holding = ranges.filter((network) => network.contains(wanted)).map(({ text }) => text);
      expect(new Set(matchAddress(builder.finish().indicators, wanted))).toEqual(new Set(holding));
    }),
    { seed: 1 },
  );
});

test('a list that comes later brings back what was greyed, ruled out or closed, and is saved with the case', async () => {
  const rows = Array.from({ length: 40 }, (_, i) => [i * 360, 'Policy violation', '10.0.0.1', '203.0.113.7', 'low']);
  const open = await createTestCase(formatAlertCsv(rows));
  const node = await findNodeId(open, 'Policy');
  await recordCommand(open, { type: 'rule', draft: { node, keeps: { threat: true }, start: 0, end: 2e12 } });
  await recordVerdict(open, 'false-positive', { nodes: [node] });
  const before = await exportReport(open);
  expect(new Set(before.nodes.map(({ state }) => state))).toEqual(new Set(['greyed']));

  await open.add(toUploads([{ name: 'feed', text: '203.0.113[.]7\n' }]));
  const report = await exportReport(open);
  for (const { state, reasons } of report.nodes) {
    expect(state).toBe('observed');
    expect(reasons).toContain('It matches “203.0.113.7” in the indicator list “feed”.');
  }
  expect(queryInboxRows(open, 'open')).not.toEqual([]);
  expect(QUERIES.indicatorMatches(open.snapshot, 'feed')).toMatchObject({ count: 1, alerts: 40, dismissed: 1 });

  const { document, sources } = await restoreCaseFile(
    await writeCaseFile(open.snapshot, 1, noCheckpoint),
    noCheckpoint,
  );
  expect(await exportReport(await Case.open(tools, document, sources))).toEqual(report);
  await open.remove('feed');
  expect(await exportReport(open)).toEqual(before);
});
