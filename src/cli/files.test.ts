import { appendFileSync, mkdtempSync, renameSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { Case } from '../engine/case';
import { formatAlertCsv, exportReport, tools } from '../testing/engine';
import { readUploads } from './files';

const folder = mkdtempSync(join(tmpdir(), 'greychain-'));
afterAll(() => rmSync(folder, { recursive: true }));

const ALERTS = formatAlertCsv([0, 60].map((minute) => [minute, 'Port scan', '10.0.0.1', '10.0.0.2']));

function writeTestFile(name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

test('a file over 4 GB is read to its end', async () => {
  const path = writeTestFile('sparse', '');
  truncateSync(path, 2 ** 32 + 10);
  appendFileSync(path, 'the end');
  const [{ blob }] = await readUploads(path);
  expect(blob.size).toBe(2 ** 32 + 17);
  expect(await blob.slice(-7).text()).toBe('the end');
  expect(
    await new Response(
      blob
        .slice(2 ** 32)
        .slice(10)
        .stream(),
    ).text(),
  ).toBe('the end');
});

test('a log that grows and is rotated is read, and hashed, as it was', async () => {
  const path = writeTestFile('growing', ALERTS);
  const uploads = await readUploads(path);
  appendFileSync(path, ALERTS);
  renameSync(path, `${path}.1`);
  const changed = await Case.open(tools);
  const still = await Case.open(tools);
  await changed.add(uploads);
  await still.add(await readUploads(writeTestFile('growing', ALERTS)));
  expect(await exportReport(changed)).toEqual(await exportReport(still));
});

test('a file that is cut short is refused', async () => {
  const path = writeTestFile('shrinking', ALERTS);
  const uploads = await readUploads(path);
  truncateSync(path, 50);
  const { failures } = await (await Case.open(tools)).add(uploads);
  expect(failures).toEqual([{ name: 'shrinking', message: expect.stringContaining('changed') }]);
});
