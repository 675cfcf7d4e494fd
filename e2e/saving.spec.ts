import { createHash } from 'node:crypto';
import { appendFileSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { gzipSync } from 'node:zlib';
import { strFromU8, unzipSync } from 'fflate';
import { PAPER_EXAMPLE } from '../src/sample';
import { createAlertRows, formatRowsXml, createWorkbook } from '../src/testing/workbook';
import { launchOptions } from './chromium';
import { ONE_FILE } from './disk';
import {
  add,
  expect,
  downloaded,
  downloadExport,
  freezeNextSave,
  history,
  LARGE_TEXT,
  manyAlerts,
  recordWorkerNames,
  saveState,
  steps,
  test,
} from './fixtures';

test('a log that is still being written, a workbook and joined gzip files are read, saved and exported', async ({
  page,
}, info) => {
  const { text } = manyAlerts(1000);
  const other = text.replaceAll('rule', 'packed');
  const files = {
    'live.log': text,
    'joined.gz': Buffer.concat([gzipSync(other.slice(0, 9000)), gzipSync(other.slice(9000))]),
    'book.xlsx': createWorkbook({ Alerts: formatRowsXml(createAlertRows(1500)) }),
  };
  for (const [name, bytes] of Object.entries(files)) writeFileSync(info.outputPath(name), bytes);
  await page.getByLabel('Add files').setInputFiles(Object.keys(files).map((name) => info.outputPath(name)));
  await page
    .getByRole('heading', { name: /chains/i })
    .first()
    .waitFor();
  appendFileSync(info.outputPath('live.log'), '1783482401,one more,a,b\n');
  rmSync(info.outputPath('joined.gz'));

  await expect(saveState(page)).toHaveText('Saved');
  const report = JSON.parse(await downloadExport(page, /^JSON/));
  expect(report.sources.map(({ imported, skipped }) => imported + skipped)).toEqual([1001, 1001, 1500]);
  expect(report.audit.sources.map(({ sha256 }) => sha256)).toEqual(
    Object.values(files).map((bytes) => createHash('sha256').update(bytes).digest('hex')),
  );
  await page.reload();
  await expect(saveState(page)).toHaveText('Saved');
  expect(JSON.parse(await downloadExport(page, /^JSON/))).toEqual(report);
});

const LARGE_SHA256 = createHash('sha256').update(LARGE_TEXT).digest('hex');

async function addLargeFile(page, path) {
  writeFileSync(path, LARGE_TEXT);
  await page.getByLabel('Add files').setInputFiles(path);
}

// The tests' windows are private ones.
for (const place of ['a private window', 'greychain.html']) {
  test(`in ${place}, a large file that is overwritten as its chains appear is kept as it was`, async ({
    page,
  }, info) => {
    if (place === 'greychain.html') await page.goto(ONE_FILE);
    await page.evaluate(recordWorkerNames);
    await addLargeFile(page, info.outputPath('large.csv'));
    await page
      .getByRole('heading', { name: /chains/i })
      .first()
      .waitFor();
    writeFileSync(info.outputPath('large.csv'), 'something else');
    expect(await page.evaluate(() => window.workerNames.has('reader'))).toBe(availableParallelism() > 1);
    if (place !== 'greychain.html') {
      await expect(saveState(page)).toHaveText('Saved');
      await page.reload();
      await expect(saveState(page)).toHaveText('Saved');
    }
    const { sources, audit } = JSON.parse(await downloadExport(page, /^JSON/));
    expect([sources[0].imported, audit.sources[0].sha256]).toEqual([17_000, LARGE_SHA256]);
  });
}

test('one that is overwritten before it is copied is named, and the rest is saved', async ({ page }, info) => {
  const path = info.outputPath('large.csv');
  await page.exposeFunction('overwrite', () => writeFileSync(path, 'something else'));
  await page.evaluate(() => {
    const { blob } = Response.prototype;
    Response.prototype.blob = function () {
      return globalThis.overwrite().then(() => blob.call(this));
    };
  });
  await addLargeFile(page, path);
  // The evidence pane may say so too.
  await expect(page.getByRole('alert').filter({ hasText: 'large.csv was rewritten' })).toBeVisible();
  await add(page, ...PAPER_EXAMPLE);
  await expect(steps(page)).toHaveCount(3);
  await expect(saveState(page)).toHaveText('Not saved');
  const members = unzipSync(await downloaded(page, () => page.keyboard.press('S')));
  const { sources } = JSON.parse(strFromU8(members['greychain-case.json']));
  expect(sources.map(({ name }) => name)).toEqual(PAPER_EXAMPLE.map(({ name }) => name));
  await page.reload();
  await expect(steps(page)).toHaveCount(3);
  await expect(page.getByRole('alert')).toContainText('Add “large.csv” again');
});

/** A process may have ended with its parent. */
function killIfRunning(id) {
  try {
    process.kill(id, 'SIGKILL');
  } catch (error) {
    if (error.code !== 'ESRCH') throw error;
  }
}

test('a stuck job blocks neither a verdict nor Cancel, and a killed browser names the file that it lost', async ({
  playwright,
  url,
}, info) => {
  const start = async (address) => {
    const [page] = (
      await playwright.chromium.launchPersistentContext(info.outputPath('profile'), launchOptions)
    ).pages();
    await page.goto(address);
    return page;
  };
  const page = await start(url);
  await add(page, ...PAPER_EXAMPLE);
  await expect(steps(page).first()).toBeVisible();
  await page.workers()[0].evaluate(() => {
    globalThis.DecompressionStream = function () {
      return { readable: new ReadableStream(), writable: new WritableStream() };
    };
  });
  await add(page, { name: 'stuck.gz', text: gzipSync('never read') });
  await expect(page.getByText('Unpacking stuck.gz')).toBeVisible();
  await page.keyboard.press('e');
  await expect(await history(page)).toContainText([/Escalated/]);
  await expect(saveState(page)).toHaveText('Saved');
  await page.getByRole('button', { name: 'Cancel' }).click();
  await expect(page.getByLabel('Progress')).toBeHidden();

  // A verdict does wait for a stuck analysis, but not under "Saved", and the next analysis does not.
  await page.workers()[1].evaluate(() => void (MessagePort.prototype.postMessage = () => undefined));
  await add(page, manyAlerts(50));
  await expect(page.getByText('Computing the matrix')).toBeVisible();
  await page.keyboard.press('u');
  await expect(saveState(page)).toHaveText('Saving…');
  await page.getByRole('button', { name: 'Cancel' }).click();
  await expect(saveState(page)).toHaveText('Saved');

  const address = page.url();
  const session = await page.context().browser().newBrowserCDPSession();
  await freezeNextSave(page, () => add(page, manyAlerts(100)));
  await expect(saveState(page)).toHaveText('Saving…');
  const { processInfo } = await session.send('SystemInfo.getProcessInfo');
  for (const { id } of processInfo) killIfRunning(id);
  await page.context().close();

  const again = await start(address);
  await expect(again.getByRole('alert')).toContainText(/closed before.*Add “many.csv” again/);
  await expect(saveState(again)).toHaveText('Saved');
  await expect(await history(again)).toContainText([/Undid/, /Escalated/]);
  await again.context().close();
});
