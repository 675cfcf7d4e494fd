import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Page } from '@playwright/test';
import { build } from 'vite';
import { BENCH_FOLDER } from '../inputs';
import { withBrowserPage, settle } from '../measure';
import type { Lab } from './lab';

declare global {
  const lab: Lab;
}

const outDir = join(BENCH_FOLDER, 'lab');
let built: Promise<unknown> | undefined;

/** Builds the lab as the product is built, and opens it in a new browser with these files chosen. */
export async function withLabPage<T>(url: string, files: string[], work: (page: Page) => Promise<T>): Promise<T> {
  const root = fileURLToPath(new URL('.', import.meta.url));
  await (built ??= build({
    root,
    base: './',
    configFile: false,
    logLevel: 'error',
    worker: { format: 'es' },
    build: { outDir, emptyOutDir: true },
  }));
  return withBrowserPage(async (page) => {
    await page
      .context()
      .route(`${url}lab/**`, (route) =>
        route.fulfill({ path: join(outDir, route.request().url().slice(`${url}lab/`.length)) }),
      );
    await page.goto(`${url}lab/index.html`);
    await page.locator('input').setInputFiles(files);
    await settle(page);
    return work(page);
  });
}
