import { writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { expect, test } from '@playwright/test';
import { PAPER_EXAMPLE } from '../src/sample';
import { ONE_FILE, setPassphrase, unlock } from './disk';
import { add, button, downloaded, history, saveState, steps } from './fixtures';
import { fillStorage, releasedStorage } from './released-storage';

const SECRETS =
  /paper-alerts|Threat2|control room|Night shift|Port scan|10\.9\.0|signature|tonight|greychain-memory|Site of/;

async function openOtherPage(context, info) {
  writeFileSync(info.outputPath('other.html'), '<p>Another local page');
  const other = await context.newPage();
  await other.goto(pathToFileURL(info.outputPath('other.html')).href);
  return other;
}

/** All that a page finds in the browser's storage, as text. */
const readStorage = (page) =>
  page.evaluate(async () => {
    const awaitResult = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const found = [JSON.stringify([localStorage, sessionStorage])];
    for (const { name } of await indexedDB.databases()) {
      const database = await awaitResult(indexedDB.open(name));
      for (const store of database.objectStoreNames) {
        found.push(
          name,
          JSON.stringify(await awaitResult(database.transaction(store).objectStore(store).getAllKeys())),
        );
        for (const value of await awaitResult(database.transaction(store).objectStore(store).getAll()))
          found.push(value instanceof Blob ? await value.text() : JSON.stringify(value));
      }
      database.close();
    }
    return found.join('\n');
  });

test('on file://, old cases move under a passphrase, and a wrong or forgotten one loses nothing', async ({
  page,
  context,
}, info) => {
  page.on('dialog', (dialog) => dialog.accept());
  const other = await openOtherPage(context, info);
  await fillStorage(other, releasedStorage());
  expect(await readStorage(other)).toMatch(SECRETS);

  await page.goto(ONE_FILE);
  await expect(page.getByText('Other local pages can still read 1 case')).toBeVisible();
  await button(page, 'paper-alerts.csv').click();
  await expect(saveState(page)).toBeVisible();
  await add(page, { name: 'tonight.csv', text: 'time,signature,host\n2026-05-01T00:00:00Z,tonight,D1\n' });
  await expect(saveState(page)).toHaveText('Not saved');
  expect(await readStorage(other)).not.toContain('tonight');
  await setPassphrase(page);
  await expect(saveState(page)).toHaveText('Saved');
  await expect.poll(() => readStorage(other)).not.toMatch(SECRETS);
  await button(page, 'Export').focus();
  // Its old files are gone from the storage, and the open case must not need them.
  await downloaded(page, () => page.keyboard.press('S'));
  await expect(saveState(page)).toHaveText('Saved');
  const address = page.url();

  await page.reload();
  await unlock(page, 'a wrong guess');
  await expect(page.getByRole('alert')).toContainText('opens nothing');
  await button(page, 'Forgotten?').click();
  await setPassphrase(page, 'another passphrase');
  await expect(page.getByText('also keeps cases under 1 other passphrase')).toBeVisible();

  await page.reload();
  expect(page.url()).toBe(address);
  await unlock(page);
  await expect(page.getByRole('button', { name: /^7 alerts/ })).toBeVisible();
  await expect(await history(page)).toContainText([/Change 1001/, /Called the control room/, /Confirmed/]);
  await button(page, 'Settings').click();
  await expect(page.getByLabel('Your name')).toHaveValue('Night shift');
  await expect(button(page, 'Forget 1 remembered mapping')).toBeVisible();
  await page.keyboard.press('Escape');

  // The site's memory is stored too, and can be read back only through the passphrase.
  await page.getByTitle('Cases').click();
  const memory = await downloaded(page, () => page.getByRole('button', { name: /^Save the memory Site of/ }).click());
  expect(String(memory)).toMatch(/greychain-memory.*tonight/);
  expect(await readStorage(other)).not.toMatch(SECRETS);
});

test('on file:// without a passphrase, a case stays in its tab, and is not left unasked', async ({ page }) => {
  await page.goto(ONE_FILE);
  await button(page, 'Settings').click();
  await page.getByLabel('Your name').fill('Night shift');
  await page.keyboard.press('Escape');
  await add(page, ...PAPER_EXAMPLE);
  await expect(steps(page).first()).toBeVisible();
  await expect(saveState(page)).toHaveText('Not saved');
  await expect(page.getByText('only in this tab and in case files')).toBeVisible();

  await page.getByRole('button', { name: 'Cases' }).click();
  // The click does not return while the question is open, so it is answered from a listener.
  const question = page.waitForEvent('dialog').then((dialog) => dialog.dismiss().then(() => dialog.message()));
  await button(page, 'Start an empty case').click();
  expect(await question).toContain('not saved');
  await expect(page.getByText('Nothing has changed')).toBeVisible();
  await downloaded(page, () => button(page, 'Save to a file').click());
  expect(await readStorage(page)).not.toMatch(SECRETS);
  await button(page, 'Start an empty case').click();
  await expect(button(page, 'Open the sample plant')).toBeVisible();
});
