// Every export, in the page, from the click to the download.
import type { Page } from '@playwright/test';
import { EXPORTERS } from '../src/export';
import { recordAim, type Aim } from './aims';
import { withBrowserPage, timeLoad, watchLongTasks, readPeakMemory, formatSeconds } from './measure';

const LABELS = [...EXPORTERS.map(({ label }) => label), 'PNG diagram'];
/** The first redacted export also pays for the pseudonyms. */
const REDACTED_LABELS = ['MISP event', 'HTML report'];
/** After the save, the engine takes the alerts' fingerprints and counts them into the site's memory. */
const AFTER_SAVE_MS = 4000;

type AimsByLabel = Partial<Record<string, Aim>>;
const AIMS_AT_A_MILLION: AimsByLabel = {
  'JSON report': 'exporting 1M as JSON, × the load',
  CSV: 'exporting 1M as CSV, × the load',
};

async function timeExport(page: Page, label: string, isRedacted: boolean): Promise<number> {
  await page.getByRole('button', { name: 'Export' }).last().click();
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Redact').setChecked(isRedacted);
  const start = performance.now();
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    dialog.getByRole('button', { name: label, exact: true }).click(),
  ]);
  const ms = performance.now() - start;
  await download.delete();
  return ms;
}

async function timeAllExports(page: Page, url: string, files: string[], aims: AimsByLabel): Promise<string> {
  const { ms: load } = await timeLoad(page, url, files);
  await page.getByText('Saved', { exact: true }).waitFor();
  await page.waitForTimeout(AFTER_SAVE_MS);
  const getLongestTask = await watchLongTasks(page);
  const rows = [['load', formatSeconds(load)]];
  for (const isRedacted of [false, true]) {
    for (const label of isRedacted ? REDACTED_LABELS : LABELS) {
      const ms = await timeExport(page, label, isRedacted);
      recordAim(aims[label], ms / load);
      rows.push([
        isRedacted ? `${label}, redacted` : label,
        `${formatSeconds(ms)}, ${(ms / load).toFixed(2)}× the load`,
      ]);
    }
  }
  rows.push(
    ['peak memory', await readPeakMemory(page)],
    ['longest task', `${(await getLongestTask()) || 'under 50'} ms`],
  );
  return rows.map(([name, result]) => `\n  ${name.padEnd(36)}${result}`).join('');
}

export function createExportBenchmarks(url: string, ensureAlerts: (rows: number) => Promise<string[]>) {
  async function run(rows: number, aims: AimsByLabel = {}): Promise<string> {
    const files = await ensureAlerts(rows);
    return withBrowserPage((page) => timeAllExports(page, url, files, aims));
  }
  return { 'exports, 10k': () => run(10_000), 'exports, 1M': () => run(1_000_000, AIMS_AT_A_MILLION) };
}
