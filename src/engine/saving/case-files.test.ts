import { createHash } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { beforeAll, expect, test } from 'vitest';
import { noCheckpoint } from '../../model/task';
import { PAPER_EXAMPLE } from '../../sample';
import { createTestCase, exportReport, tools, toUploads } from '../../testing/engine';
import { readReleasedFile } from '../../testing/released';
import { Case } from '../case';
import { findCaseFiles, restoreCaseFile, writeCaseFile } from './case-files';

const [alerts, ...others] = PAPER_EXAMPLE;
let report;
let members;
beforeAll(async () => {
  const open = await createTestCase({ name: 'alerts', text: gzipSync(alerts.text) }, ...others);
  const items = [(await exportReport(open)).chains[0].id];
  await open.recordCommand(
    { type: 'verdict', verdict: 'escalated', subjects: { items } },
    { by: '', note: 'Seen', at: 1 },
  );
  report = await exportReport(open);
  members = unzipSync(new Uint8Array(await (await writeCaseFile(open.snapshot, 2, noCheckpoint)).arrayBuffer()));
}, 60_000);

async function reopen(files) {
  const { cases } = await findCaseFiles(toUploads([zipSync(files)]));
  const { document, sources, warnings } = await restoreCaseFile(cases[0].blob, noCheckpoint);
  return { report: await exportReport(await Case.open(tools, document, sources)), warnings };
}

const readManifest = (files) => JSON.parse(strFromU8(files['greychain-case.json']));

function withFirstSource(files, edit) {
  const path = `sources/${readManifest(files).sources[0].key}`;
  const text = edit(strFromU8(files[path]));
  return [{ ...files, [path]: strToU8(text) }, text];
}

test.each(['', 'night shift/'])(
  'a case that was zipped again in another order, under “%s”, opens whole',
  async (folder) => {
    const files = Object.entries(members).map(([name, bytes]) => [folder + name, bytes]);
    expect(await reopen(Object.fromEntries(files.reverse()))).toEqual({ report, warnings: [] });
  },
);

test('a source that was edited is refused by name', async () => {
  const [files] = withFirstSource(members, (text) => text.replace('D5', 'D1'));
  await expect(reopen(files)).rejects.toThrow('its source “alerts” was changed after the case was saved');
});

test('in a file of version 0.1.0, an edited source is told, and audited as it now is', async () => {
  const released = unzipSync(readReleasedFile('case.greychain'));
  const [files, text] = withFirstSource(released, (old) => old.replace(',low,', ',high,'));
  const { report, warnings } = await reopen(files);
  expect(warnings).toEqual([expect.stringContaining('“sample-alerts.csv” does not match')]);
  expect(report.audit.sources[0].sha256).toBe(createHash('sha256').update(text).digest('hex'));
  expect((await reopen(released)).warnings).toEqual([]);
});

test('a source that today’s readers refuse does not keep its case shut', async () => {
  const manifest = readManifest(members);
  manifest.sources[1].options = { holds: 'matrix' };
  const { report: now, warnings } = await reopen({
    ...members,
    'greychain-case.json': strToU8(JSON.stringify(manifest)),
  });
  expect(warnings).toEqual([expect.stringContaining('paper-inventory.csv is still in the case')]);
  expect(now.sources.map(({ imported }) => imported)).toEqual([4, 0, 3]);
  expect(now.nodes.filter(({ judgement }) => judgement)).toHaveLength(2);
});

test('a case that was unzipped, or packed inside an archive, does not load without its verdicts', async () => {
  const unzipped = Object.entries(members).map(([name, text]) => ({ name: `case/${name}`, text }));
  expect(await findCaseFiles(toUploads(unzipped))).toEqual({
    cases: [],
    others: [],
    failures: [{ name: 'case/greychain-case.json', message: expect.stringContaining('unzipped') }],
  });
  const open = await Case.open(tools);
  const { failures } = await open.add(toUploads([zipSync({ 'a.greychain': zipSync(members) })]));
  expect([failures[0].message, open.snapshot.sources]).toEqual([expect.stringContaining('saved case'), []]);
});
