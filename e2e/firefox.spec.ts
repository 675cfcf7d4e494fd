// Playwright drives only its own patched Firefox. Puppeteer drives the one that people have, over WebDriver BiDi.
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from '@playwright/test';
import puppeteer from 'puppeteer-core';
import which from 'which';
import { generateSamplePlant } from '../src/sample';
import { generateSampleTelemetry } from '../src/sample/telemetry';
import { ONE_FILE, PASSPHRASE } from './disk';
import { expect } from './fixtures';
import { serve } from './server';

const executablePath =
  process.env.GREYCHAIN_FIREFOX ??
  ['firefox-esr', 'firefox'].map((name) => which.sync(name, { nothrow: true })).find(Boolean);

const PLACES = {
  hosted: () => serve(),
  'one file': async () => ({ url: ONE_FILE, stop: () => undefined }),
};

// In Firefox the page now and then stops answering, for a cause that is not found yet. The report lists a retry as flaky.
test.describe.configure({ retries: 2 });

for (const [place, open] of Object.entries(PLACES)) {
  test(`in Firefox, ${place}: from files through triage, a reload and training to an export`, async () => {
    test.skip(!executablePath, 'There is no Firefox on PATH or in GREYCHAIN_FIREFOX.');
    test.slow();
    const folder = mkdtempSync(join(tmpdir(), 'greychain-'));
    const { url, stop } = await open();
    const browser = await puppeteer.launch({
      browser: 'firefox',
      executablePath,
      defaultViewport: { width: 1280, height: 720 },
      extraPrefsFirefox: { 'browser.download.folderList': 2, 'browser.download.dir': folder },
    });
    try {
      const page = await browser.newPage();
      const faults = [];
      page.on('pageerror', (error) => faults.push(error.message));
      const add = async (files) => {
        for (const { name, text } of files) writeFileSync(join(folder, name), text);
        await (
          await page.waitForSelector('input[type=file]')
        ).uploadFile(...files.map(({ name }) => join(folder, name)));
      };
      const textOf = (label) =>
        expect.poll(
          () => page.evaluate((name) => document.querySelector(`[aria-label="${name}"]`)?.textContent ?? '', label),
          { timeout: 25_000 },
        );
      const click = (text) => page.locator(`::-p-xpath(//button[normalize-space()="${text}"])`).click();

      const givePassphrase = async (...fields) => {
        if (url !== ONE_FILE) return;
        for (const field of fields) await page.locator(`input[name=${field}]`).fill(PASSPHRASE);
        await page.keyboard.press('Enter');
        await page.waitForSelector('input[name=passphrase]', { hidden: true });
      };

      await page.goto(url);
      await givePassphrase('passphrase', 'again');
      await add(generateSamplePlant());
      await textOf('Steps').toContain('recovered');
      await textOf('Compute back end').toMatch(/WebGL|wasm/);
      await page.keyboard.type('e9');
      await textOf('History').toContain('Escalated');
      await textOf('Save state').toBe('Saved');

      await page.reload();
      await givePassphrase('passphrase');
      await textOf('Inbox').toContain('Threat chains');
      await page.keyboard.press('9');
      await textOf('History').toContain('Escalated');

      await add(generateSampleTelemetry());
      await page.locator('button[title="sample-exercise.csv"]').click();
      await page.locator('input[name=budget]').fill('8');
      await click('Train');
      await textOf('Detector').toContain('macro-F1');

      await click('Export');
      await click('JSON report');
      const report = () =>
        JSON.parse(
          readFileSync(
            join(
              folder,
              readdirSync(folder).find((name) => name.endsWith('.json')),
            ),
            'utf8',
          ),
        );
      await expect(async () => expect(report().chains[0].judgement.verdict).toBe('escalated')).toPass({
        timeout: 20_000,
      });
      expect(faults).toEqual([]);
    } catch (error) {
      // Puppeteer leaves no snapshot, as Playwright does.
      const page = (await browser.pages()).at(-1);
      console.log(await page.evaluate(() => `${location.hash}\n${document.body.innerText.slice(0, 2000)}`));
      throw error;
    } finally {
      await browser.close();
      stop();
      rmSync(folder, { recursive: true });
    }
  });
}
