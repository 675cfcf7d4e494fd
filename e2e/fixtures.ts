import { readFile } from 'node:fs/promises';
import { test as base, expect } from '@playwright/test';
import { serve } from './server';

export { expect };

/** Every test runs against the real command, and fails on a page error or a request to another origin. */
export const test = base.extend({
  url: [
    async ({ browserName: _ }, provide) => {
      const { url, stop } = await serve();
      await provide(url);
      stop();
    },
    { scope: 'worker' },
  ],
  page: async ({ page, url }, provide) => {
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('dialog', (dialog) => {
      if (dialog.type() === 'alert') faults.push('alert()');
      return dialog.accept();
    });
    page.context().on('request', (request) => {
      const sender = request.serviceWorker()?.url() ?? (page.url() === 'about:blank' ? url : page.url());
      if (
        !request.url().startsWith('data:') &&
        new URL(request.url()).origin !== new URL(sender).origin &&
        !request.isNavigationRequest()
      )
        faults.push(request.url());
    });
    await page.goto(url);
    await provide(page);
    expect(faults).toEqual([]);
  },
});

export const add = (page, ...files) =>
  page
    .getByLabel('Add files')
    .setInputFiles(files.map(({ name, text }) => ({ name, mimeType: 'text/plain', buffer: Buffer.from(text) })));

export const chains = (page) => page.getByRole('list', { name: 'Chains' }).getByRole('listitem');
export const steps = (page) => page.getByRole('list', { name: 'Steps' }).getByRole('listitem');
export const saveState = (page) => page.getByLabel('Save state');
export const button = (page, name) => page.getByRole('button', { name, exact: true });

/** A dialog keeps keys to itself, and may close only after its change is on the screen. */
export async function pressOutsideDialogs(page, key) {
  await expect(page.getByRole('dialog')).toBeHidden();
  await page.keyboard.press(key);
}

/** Opens the History view, and gives its entries. */
export async function history(page) {
  await pressOutsideDialogs(page, '9');
  return page.getByRole('list', { name: 'History' }).getByRole('listitem');
}

export async function downloaded(page, act) {
  const [download] = await Promise.all([page.waitForEvent('download'), act()]);
  return readFile(await download.path());
}

export async function downloadExport(page, label) {
  await pressOutsideDialogs(page, 'X');
  return downloaded(page, () => page.getByRole('dialog').getByRole('button', { name: label }).press('Enter'));
}

/** Stops the engine in the middle of its next write of the case, which `act` must cause. */
export async function freezeNextSave(page, act) {
  const [engine] = page.workers();
  await engine.evaluate(() => {
    const { put } = IDBObjectStore.prototype;
    globalThis.frozen = new Promise((resolve) => {
      IDBObjectStore.prototype.put = function (...parts) {
        const keepOpen = () => (this.count().onsuccess = keepOpen);
        const request = put.apply(this, parts);
        if (this.name === 'cases') request.addEventListener('success', () => resolve(void keepOpen()));
        return request;
      };
    });
  });
  await act();
  await engine.evaluate(() => globalThis.frozen);
}

/** A table of this many synthetic alerts, one a second. */
export function manyAlerts(count) {
  const rows = Array.from(
    { length: count },
    (_, i) => `${1773482400 + i},rule ${i % 7},10.0.0.${i % 9},10.0.1.${i % 5}\n`,
  );
  return { name: 'many.csv', text: `time,signature,src,dst\n${rows.join('')}1783482400,the very last,a,b\n` };
}

/** Large enough to be read on several cores, and copied only afterwards. */
export const LARGE_TEXT = `time,signature,host,notes\n${`1773482400,Port scan,plc,${'x'.repeat(2000)}\n`.repeat(17_000)}`;

/** Runs in the page, and so sees none of the workers that a worker starts. */
export function recordWorkerNames() {
  window.workerNames = new Set();
  window.Worker = new Proxy(Worker, {
    construct(Target, [url, options]) {
      window.workerNames.add(options.name);
      return new Target(url, options);
    },
  });
}
