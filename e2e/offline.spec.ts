import { createHash } from 'node:crypto';
import { copyFileSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { test as bare } from '@playwright/test';
import { launchOptions } from './chromium';
import { setPassphrase, unlock } from './disk';
import { add, button, downloaded, expect, history, manyAlerts, saveState, steps } from './fixtures';
import { serve } from './server';

const built = (name) => new URL(`../dist/${name}`, import.meta.url);

bare('the one file works from a disk with the network off, and keeps its cases', async ({ playwright }) => {
  bare.slow();
  const folder = mkdtempSync(join(tmpdir(), 'greychain-'));
  copyFileSync(built('greychain.html'), join(folder, 'greychain.html'));
  const faults = [];
  const start = async (profile) => {
    const context = await playwright.chromium.launchPersistentContext(join(folder, profile), {
      ...launchOptions,
      offline: true,
    });
    const [page] = context.pages();
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
    context.on(
      'request',
      (request) => /^(?:blob|data):|\/greychain\.html/.test(request.url()) || faults.push(request.url()),
    );
    await page.goto(pathToFileURL(join(folder, 'greychain.html')).href);
    return page;
  };
  const expectWhole = async (page) => {
    await expect(saveState(page)).toHaveText('Saved');
    await expect(await history(page)).toContainText([/Escalated/]);
    await page.keyboard.press('0');
    await expect(button(page, 'sample-exercise-sequence')).toBeVisible();
    await page.keyboard.press('8');
    await expect(page.getByRole('region', { name: 'many.csv' })).toContainText('101 read');
  };

  const page = await start('first');
  await setPassphrase(page);
  await button(page, 'Open the sample plant').click();
  await expect(steps(page).filter({ hasText: 'Unexplained process behaviour' })).toBeVisible();
  await expect(page.getByLabel('Compute back end')).toHaveText('WebGL');
  await page.keyboard.press('e');
  await add(page, manyAlerts(100));

  await page.keyboard.press('0');
  await page.getByRole('button', { name: /^sample-exercise.csv/ }).click();
  await page.getByLabel('Method').selectOption('sequence');
  await page.getByLabel('Seconds at most').fill('12');
  await button(page, 'Train').click();
  await expect(
    page.getByRole('region', { name: 'Training' }).getByRole('img', { name: /loss/i }).first(),
  ).toBeVisible();
  await expect(page.getByRole('region', { name: 'Confusion matrix' })).toBeVisible({ timeout: 40_000 });
  const file = await downloaded(page, () => page.keyboard.press('S'));
  await expect(saveState(page)).toHaveText('Saved');
  await page.context().close();

  const again = await start('first');
  await unlock(again);
  await button(again, 'Sample plant (synthetic)').click();
  await expectWhole(again);
  await again.context().close();

  const elsewhere = await start('second');
  await setPassphrase(elsewhere);
  await add(elsewhere, { name: 'handover.greychain', text: file });
  await expectWhole(elsewhere);
  await elsewhere.context().close();
  rmSync(folder, { recursive: true });
  expect(faults).toEqual([]);
});

bare('the one file matches its checksum, and every shipped licence allows an MIT product', () => {
  const digest = createHash('sha256')
    .update(readFileSync(built('greychain.html')))
    .digest('hex');
  const bill = JSON.parse(readFileSync(built('greychain.cdx.json'), 'utf8'));
  expect(readFileSync(built('greychain.html.sha256'), 'utf8')).toBe(`${digest}  greychain.html\n`);
  expect(bill.metadata.component.hashes[0].content).toBe(digest);
  expect(bill.components.map(({ name }) => name)).toEqual(expect.arrayContaining(['react', '@tensorflow/tfjs-core']));

  const inPage = bill.components.map(({ name, licenses }) => `${name} (${licenses[0].expression})`);
  const inCommand = readFileSync(built('cli/licenses.md'), 'utf8').match(/(?<=^## )\S+ - \d.*/gm);
  const permissive = /\((?:MIT|ISC|Apache-2\.0|BSD-[23]-Clause|Apache-2\.0 AND MIT)\)$/;
  expect([...inPage, ...inCommand].filter((line) => !permissive.test(line))).toEqual([]);
});

bare('the hosted page starts small, and works without its host after one visit', async ({ page, context }) => {
  const { url, stop } = await serve();
  const scripts = [];
  context.on('request', (request) => {
    if (request.url().endsWith('.js') && !request.serviceWorker()) scripts.push(request.url().slice(url.length));
  });
  await page.goto(url);
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  await expect.poll(() => scripts.join()).toContain('engine');
  const sizes = [...new Set(scripts)].map((path) => gzipSync(readFileSync(built(`page/${path}`))).length);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(250_000);

  stop();
  await expect(() => expect(fetch(url)).rejects.toThrow()).toPass();
  await page.reload();
  await button(page, 'Open the sample plant').click();
  await expect(steps(page).filter({ hasText: 'Unexplained process behaviour' })).toBeVisible();
});
