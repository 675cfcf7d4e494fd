// Playwright drives only its own patched Firefox. Puppeteer drives the one that people have, over WebDriver BiDi.
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from '@playwright/test';
import puppeteer from 'puppeteer-core';
import which from 'which';
import { generateSamplePlant } from '../src/sample';
import { generateSampleTelemetry } from '../src/sample/telemetry';
import { ONE_FILE, PASSPHRASE } from './disk';
import { expect, LARGE_TEXT, recordWorkerNames } from './fixtures';
import { serve } from './server';

const executablePath =
  process.env.GREYCHAIN_FIREFOX ??
  ['firefox-esr', 'firefox'].map((name) => which.sync(name, { nothrow: true })).find(Boolean);

const PLACES = {
  hosted: () => serve(),
  'one file': async () => ({ url: ONE_FILE, stop: () => undefined }),
};

let folder;
let browser;

test.skip(!executablePath, 'There is no Firefox on PATH or in GREYCHAIN_FIREFOX.');
test.beforeAll(async () => {
  folder = mkdtempSync(join(tmpdir(), 'greychain-'));
  browser = await puppeteer.launch({
    browser: 'firefox',
    executablePath,
    defaultViewport: { width: 1280, height: 720 },
    extraPrefsFirefox: { 'browser.download.folderList': 2, 'browser.download.dir': folder },
  });
});
test.afterEach(() => readdirSync(folder).forEach((name) => rmSync(join(folder, name))));
test.afterAll(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});

async function addFiles(page, files) {
  for (const { name, text } of files) writeFileSync(join(folder, name), text);
  const input = await page.waitForSelector('input[type=file]');
  await input.uploadFile(...files.map(({ name }) => join(folder, name)));
}

async function givePassphrase(page, ...fields) {
  for (const field of fields) await page.locator(`input[name=${field}]`).fill(PASSPHRASE);
  await page.keyboard.press('Enter');
  await page.waitForSelector('input[name=passphrase]', { hidden: true });
}

const expectText = (page, label) =>
  expect.poll(
    () => page.evaluate((name) => document.querySelector(`[aria-label="${name}"]`)?.textContent ?? '', label),
    {
      timeout: 25_000,
      intervals: [200],
    },
  );

const clickButton = (page, text) => page.locator(`::-p-xpath(//button[normalize-space()="${text}"])`).click();

function readDownloadedReport() {
  const name = readdirSync(folder).find((other) => other.endsWith('.json'));
  return JSON.parse(readFileSync(join(folder, name), 'utf8'));
}

for (const [place, open] of Object.entries(PLACES)) {
  test(`in Firefox, ${place}: from files through triage, a reload and training to an export`, async () => {
    test.slow();
    const { url, stop } = await open();
    const page = await browser.newPage();
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    try {
      await page.evaluateOnNewDocument(recordWorkerNames);
      await page.goto(url);
      if (url === ONE_FILE) await givePassphrase(page, 'passphrase', 'again');
      await addFiles(page, generateSamplePlant());
      await expectText(page, 'Steps').toContain('recovered');
      await expectText(page, 'Compute back end').toMatch(/WebGL|wasm/);
      await page.keyboard.type('e9');
      await expectText(page, 'History').toContain('Escalated');
      await expectText(page, 'Save state').toBe('Saved');

      await page.reload();
      if (url === ONE_FILE) await givePassphrase(page, 'passphrase');
      await expectText(page, 'Inbox').toContain('Threat chains');
      await page.keyboard.press('9');
      await expectText(page, 'History').toContain('Escalated');

      await addFiles(page, generateSampleTelemetry());
      await page.locator('button[title="sample-exercise.csv"]').click();
      await page.locator('input[name=budget]').fill('8');
      await clickButton(page, 'Train');
      await expectText(page, 'Detector').toContain('macro-F1');
      // A worker that starts another can hang here; see src/worker/spawn.ts.
      expect(await page.evaluate(() => [...window.workerNames])).toEqual(['engine', 'compute', 'thread']);

      await clickButton(page, 'Export');
      await clickButton(page, 'JSON report');
      await expect(() => expect(readDownloadedReport().chains[0].judgement.verdict).toBe('escalated')).toPass({
        timeout: 20_000,
      });
      expect(faults).toEqual([]);
    } catch (error) {
      // Unlike Playwright, Puppeteer leaves no snapshot of the page.
      console.log(await page.evaluate(() => `${location.hash}\n${document.body.innerText.slice(0, 2000)}`));
      throw error;
    } finally {
      await page.close();
      stop();
    }
  });
}

test('in Firefox, a large file is read on several cores', async () => {
  test.skip(availableParallelism() < 2, 'There is only one core.');
  const { url, stop } = await serve();
  const page = await browser.newPage();
  try {
    await page.evaluateOnNewDocument(recordWorkerNames);
    await page.goto(url);
    await addFiles(page, [{ name: 'large.csv', text: LARGE_TEXT }]);
    await expectText(page, 'Save state').toBe('Saved');
    await expect.poll(() => page.evaluate(() => document.body.innerText)).toContain('17,000 alerts');
    expect(await page.evaluate(() => [...window.workerNames])).toContain('reader');
  } finally {
    await page.close();
    stop();
  }
});
