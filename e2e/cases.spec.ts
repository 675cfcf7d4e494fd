import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { generateSamplePlant, PAPER_EXAMPLE } from '../src/sample';
import { launchOptions } from './chromium';
import {
  add,
  chains,
  downloaded,
  expect,
  downloadExport,
  freezeNextSave,
  history,
  manyAlerts,
  saveState,
  steps,
  test,
} from './fixtures';

/** Adds the files and escalates their chain with a note, by the keyboard alone. */
async function triage(page, files = PAPER_EXAMPLE) {
  await add(page, ...files);
  await expect(steps(page).first()).toBeVisible();
  await page.keyboard.press('w');
  await expect(page.getByLabel('Note for the next verdict')).toBeFocused();
  await page.keyboard.type('Called the control room');
  await page.keyboard.press('Enter');
  await page.keyboard.press('e');
  await expect(await history(page)).toContainText([/Escalated.*Called the control room/s]);
  await expect(saveState(page)).toHaveText(/^Saved/);
}

const downloadReport = async (page) => JSON.parse(await downloadExport(page, /^JSON/));

async function expectTriaged(page) {
  await expect(saveState(page)).toHaveText(/^Saved/);
  await expect((await history(page)).last()).toContainText('Called the control room');
}

test('from dropped files through keyboard triage, reload and export to a clean profile', async ({
  page,
  browser,
  url,
}) => {
  await triage(page, generateSamplePlant());
  await page.keyboard.type('1jfua');
  await expect(await history(page)).toContainText([/Authorised/, /Undid/, /False positive/, /Escalated/]);
  await expect(saveState(page)).toHaveText(/^Saved/);
  const before = await downloadReport(page);

  await page.reload();
  await expectTriaged(page);
  expect(await downloadReport(page)).toEqual(before);
  const file = await downloaded(page, () => page.keyboard.press('S'));

  const next = await (await browser.newContext()).newPage();
  await next.goto(url);
  await add(next, { name: 'handover', text: file });
  await expectTriaged(next);
  await expect(await history(next)).toHaveCount(4);
  expect(await downloadReport(next)).toEqual(before);
  await next.context().close();
});

test('a page killed during a save loses nothing that was shown as saved', async ({ playwright, url }) => {
  const profile = mkdtempSync(join(tmpdir(), 'greychain-'));
  const start = async (address) => {
    const [page] = (await playwright.chromium.launchPersistentContext(profile, launchOptions)).pages();
    await page.goto(address);
    return page;
  };
  const page = await start(url);
  await triage(page);
  const address = page.url();
  const session = await page.context().newCDPSession(page);
  await freezeNextSave(page, () => add(page, manyAlerts(1000)));
  await expect(saveState(page)).toHaveText(/^Saving/);
  void session.send('Page.crash').catch(() => undefined);
  await page.waitForEvent('crash');
  await page.context().close();

  const again = await start(address);
  await expectTriaged(again);
  await expect(again.getByText(/closed before/)).toBeVisible();
  await again.context().close();
});

test('a full quota is reported, and what was saved stays', async ({ page, context, url }) => {
  const session = await context.newCDPSession(page);
  await session.send('Storage.overrideQuotaForOrigin', { origin: new URL(url).origin, quotaSize: 2 * 2 ** 20 });
  await triage(page);
  await add(page, manyAlerts(100_000));
  await expect(page.getByRole('alert').filter({ hasText: 'storage is full' })).toBeVisible();
  await expect(saveState(page)).toHaveText(/^Not saved/);
  await page.reload();
  await expectTriaged(page);
});

test('a second tab on one case is told so, and works on a copy', async ({ page, context }) => {
  await triage(page);
  const second = await context.newPage();
  await second.goto(page.url());
  await expect(second.getByText(/open in another tab/)).toBeVisible();
  await second.getByRole('button', { name: 'Open a copy' }).click();
  await expectTriaged(second);
  await second.keyboard.press('u');
  await expect(await history(second)).toHaveCount(2);
  await page.reload();
  await expectTriaged(page);
  await expect(await history(page)).toHaveCount(1);
});

test('without locks, as on plain HTTP, only one of two saves at the same instant is taken', async ({
  page,
  context,
}) => {
  await triage(page);
  const second = await context.newPage();
  await second.goto(new URL('/', page.url()).href);
  await second.locator('.case-list .link').first().waitFor();
  await second.workers()[0].evaluate(() => delete WorkerNavigator.prototype.locks);
  await second.locator('.case-list .link').first().click();
  await expectTriaged(second);
  const tabs = [page, second];
  for (const tab of tabs) await expect(saveState(tab)).toHaveText(/^Saved/);

  // A transaction that stays open holds both saves back, and lets them go together.
  await page.evaluate(async () => {
    const { target } = await new Promise((resolve) => (indexedDB.open('greychain').onsuccess = resolve));
    const store = target.result.transaction('parsed', 'readwrite').objectStore('parsed');
    const keepOpen = () => globalThis.maySave || (store.count().onsuccess = keepOpen);
    await new Promise((resolve) => (store.count().onsuccess = () => resolve(void keepOpen())));
  });
  for (const tab of tabs) {
    await tab.keyboard.press('u');
    await expect(await history(tab)).toHaveCount(2);
    await expect(saveState(tab)).toHaveText('Saving…');
  }
  await page.evaluate(() => (globalThis.maySave = true));
  await expect(saveState(page)).toHaveText(/^Saved/);
  await expect(second.getByRole('alert').filter({ hasText: 'another tab has changed this case' })).toBeVisible();
});

test('a damaged or newer case file is refused, and the open case stays', async ({ page }) => {
  await triage(page);
  const file = await downloaded(page, () => page.keyboard.press('S'));
  const parts = unzipSync(file);
  const manifest = JSON.parse(strFromU8(parts['greychain-case.json']));
  const changed = (changes) =>
    zipSync({ ...parts, 'greychain-case.json': strToU8(JSON.stringify({ ...manifest, ...changes })) });
  for (const [name, text, cause] of [
    ['cut', file.subarray(0, file.length >> 1), 'damaged'],
    ['flipped', file.map((byte, i) => (i === file.length >> 1 ? ~byte : byte)), 'damaged'],
    ['edited', changed({ journal: [{ id: 1 }] }), 'damaged'],
    ['later', changed({ version: manifest.version + 1 }), 'newer'],
  ]) {
    await add(page, { name, text });
    await expect(page.getByText(new RegExp(`^${name}.*${cause}`))).toBeVisible();
  }
  await expectTriaged(page);
});

test('a chain exports as a PNG, and rules and the inventory carry over to the site’s next case', async ({ page }) => {
  await add(page, ...generateSamplePlant());
  await expect(steps(page).first()).toBeVisible();
  const image = await downloadExport(page, /PNG/);
  expect([image.toString('latin1', 1, 4), image.readUInt32BE(16) > 800]).toEqual(['PNG', true]);

  await page.keyboard.press('n');
  await expect(page.getByLabel('This step only')).toBeVisible();
  await page.keyboard.press('r');
  await page.getByRole('dialog').locator('button.primary').click();
  await page.getByRole('button', { name: 'Cases' }).click();
  await page.getByRole('button', { name: /next case/ }).click();
  await expect(chains(page)).toHaveCount(0);
  await expect(await history(page)).toContainText(['Known activity']);
  await page.keyboard.press('8');
  await expect(page.getByRole('region', { name: generateSamplePlant()[1].name })).toBeVisible();
});
