import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { queryEvidence } from '../engine/queries/rows';
import { InputError } from '../model/errors';
import { analyseFiles, createTestCase, corpus, exportReport, toUploads } from '../testing/engine';
import { EXPECTED_ALERTS, FORMAT_SAMPLES } from '../testing/formats';
import { importFile } from './read';

describe.each(FORMAT_SAMPLES.map(([name, format, text, hasSeverity = true]) => ({ name, format, text, hasSeverity })))(
  '$name',
  ({ format, text, hasSeverity }) => {
    test('is recognised and read', async () => {
      const open = await createTestCase(text);
      const { sources, nodes } = await exportReport(open);
      expect(sources).toMatchObject([{ format, imported: 2, rejected: [] }]);
      expect(nodes).toMatchObject(EXPECTED_ALERTS);
      if (hasSeverity) expect(nodes.map(({ severity }) => severity)).toEqual(['high', 'low']);
      expect(JSON.stringify((await queryEvidence(open.snapshot, nodes[0].id, 0)).fields)).toContain('Odd café traffic');
    });

    test('gives a result or a message, however it is damaged', () => {
      const edit = fc.tuple(
        fc.nat(text.length),
        fc.nat(12),
        fc.string({ unit: fc.constantFrom(...'"\\,|{}[]:=\n\t 0é#'), maxLength: 4 }),
      );
      return fc.assert(
        fc.asyncProperty(fc.array(edit, { minLength: 1, maxLength: 4 }), async (edits) => {
          const damaged = edits.reduce(
            (all, [at, cut, insert]) => all.slice(0, at) + insert + all.slice(at + cut),
            text + text,
          );
          try {
            const { summary, alerts } = await importFile(toUploads([damaged])[0], {}, [], () => undefined);
            if (alerts) expect(alerts.columns.time.filter(Number.isFinite)).toHaveLength(summary.imported);
          } catch (error) {
            if (!(error instanceof InputError)) throw error;
          }
        }),
        { seed: 4, numRuns: 60 },
      );
    });
  },
);

test('events that are no alerts are skipped, and keep their record numbers', async () => {
  const { sources, nodes } = await analyseFiles(FORMAT_SAMPLES.find(([name]) => name === 'Suricata eve')[2]);
  expect(sources[0].skipped).toBe(1);
  expect(nodes.map((node) => node.evidence[0].records)).toEqual([[2], [3]]);
});

test('a field that first shows late in a JSON file is still read', async () => {
  const early = `${JSON.stringify({ time: '2026-03-04T10:00:00Z', signature: 'a', src_ip: '10.0.0.1', dest_ip: '10.0.0.2' })}\n`;
  const { nodes } = await analyseFiles(
    early.repeat(5000) + JSON.stringify({ time: '2026-03-04T11:00:00Z', signature: 'b', hostname: 'late' }),
  );
  expect(nodes.at(-1)).toMatchObject({ source: null, target: 'late' });
});

test('a JSON line that is cut off is rejected, and the rest load', async () => {
  const [first, second] = FORMAT_SAMPLES.find(([name]) => name === 'Wazuh')[2].split('\n');
  const { sources } = await analyseFiles(
    [first.slice(40), first, first, first.slice(0, 90), second, second.slice(0, -1)].join('\n'),
  );
  expect(sources[0]).toMatchObject({ imported: 3, rejected: [{ line: 1 }, { line: 4 }, { line: 6 }] });
});

test('all evidence of one Defender alert lands on its machine', async () => {
  const row = (rest) => JSON.stringify({ Timestamp: '2026-03-04T10:00:00Z', AlertId: '1', Title: 'Odd', ...rest });
  const { nodes } = await analyseFiles(
    [row({ EntityType: 'File' }), row({ EntityType: 'Machine', DeviceName: 'ws1' })].join('\n'),
  );
  expect(nodes).toMatchObject([{ target: 'ws1', evidence: [{ records: [1, 2] }] }]);
});

describe.skipIf(!corpus)('real exports', () => {
  const COUNTS = {
    'suricata-eve.json': 161,
    'suricata-fast.log': 161,
    'suricata-array.json': 207,
    'snort2-header.csv': 500,
    'snort2-default.log': 3,
    'snort-fast.log': 4,
    'snort3-headerless.txt': 2000,
    'snort3-json.txt': 240,
    'zeek-notice.log': 207,
    'zeek-notice.json': 207,
    'wazuh-alerts.json': 135,
    'wazuh-flat.csv': 300,
    'ot-vendors.cef': 4,
    'claroty-xdome.cef': 12,
    'nozomi-alert.json': 1,
    'ocsf-finding.jsonl': 2,
    'defender-evidence.jsonl': 13,
  };
  const read = (...path) => readFileSync(join(corpus, 'data', ...path));

  test.each(Object.entries(COUNTS))('%s has %i alerts', async (name, count) => {
    const columns =
      name === 'snort3-headerless.txt'
        ? { time: 'column 1', target: 'column 3', source: 'column 5', signature: 'column 10' }
        : undefined;
    const { sources } = await analyseFiles({ text: read('formats', name), options: { columns } });
    // One xDome line holds no time at all.
    const rejected = name === 'claroty-xdome.cef' ? [{ line: 10, reason: 'it has no time' }] : [];
    expect(sources[0]).toMatchObject({ holds: 'alerts', imported: count - rejected.length, rejected });
  });

  test('Zeek’s two layouts agree', async () => {
    const listNodes = async (name) =>
      (await analyseFiles(read('formats', name))).nodes.map(({ id, alerts }) => [id, alerts]);
    expect(await listNodes('zeek-notice.log')).toEqual(await listNodes('zeek-notice.json'));
  });

  test('every inventory loads', async () => {
    const open = await createTestCase(
      ...readdirSync(join(corpus, 'data/inventories')).map((name) => read('inventories', name)),
    );
    expect(
      (await exportReport(open)).sources.map(({ holds, format, rejected }) => [holds, format, ...rejected].join()),
    ).toEqual(['nessus', 'netbox', 'nmap', 'nozomi-assets', 'openvas'].map((format) => `inventory,${format}`));
    expect(open.snapshot.analysis.directory.listed.filter(({ cves }) => cves).length).toBeGreaterThan(0);
  });
});

test('a fast log line behind an ISO syslog stamp takes that time', async () => {
  const report = await analyseFiles(
    '2026-03-17T20:09:00+01:00 ids snort[7]: [1:2001219:20] ET SCAN SSH scan [Priority: 2] {TCP} 203.0.113.7:4411 -> 10.0.0.5:22\n',
  );
  expect(report.nodes).toMatchObject([{ start: '2026-03-17T19:09:00.000Z', threat: 'ET SCAN SSH scan' }]);
});
