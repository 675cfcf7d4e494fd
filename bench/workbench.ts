// Timings of what an analyst does with an open case, each from the key or click to the painted result.
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { FOLDER } from './inputs';
import { CHAINS, click, inBrowser, loadTime, longTasks, middle, rounds, settle, timeUntil, visit } from './measure';

const SEARCHES = [
  '10.20.3.0/24',
  'modbus',
  'severity:high port:445',
  'dst:host-17 scan',
  'after:2026-06-05 -state:greyed',
  'src:10.21.0.0/16',
  'rdp OR (smb -port:445)',
];
const VIEWS = {
  2: '.alerts [aria-selected]',
  3: '.greyed [aria-selected]',
  4: '.heat-map rect',
  5: '.threats [aria-selected]',
  6: '.devices [aria-selected]',
};
const EXPORTS = [
  'JSON report',
  'CSV',
  'HTML report',
  'Ticket text',
  'MISP',
  'STIX',
  'Attack Flow Builder',
  'ATT&CK Navigator',
  'SVG',
  'PNG',
];

async function timings(page: Page, url: string, files: string[]): Promise<Record<string, number | number[]>> {
  const { ms: imported } = await loadTime(page, url, files);
  const [results, longest] = [{ import: imported } as Record<string, number | number[]>, await longTasks(page)];
  const rest = () =>
    page
      .getByText('Saved', { exact: true })
      .waitFor()
      .then(() => page.waitForTimeout(300));
  const key = (name: string, until: string) => timeUntil(page, 'keydown', () => page.keyboard.press(name), until);
  const button = (name: string) => page.getByRole('button', { name }).last();
  const seven = (run: (round: number) => Promise<number>) => rounds(7, (round) => rest().then(() => run(round)));
  const storyAt = async (i: number) =>
    `.story[data-id="${await page.locator('.item').nth(i).getAttribute('data-id')}"]`;
  const search = async (text: string) => {
    await page.locator('#search').fill(text);
    return key('Enter', `[data-search="${text}"]`);
  };
  /** A change is done when its notice shows. */
  const change = async (event: string, act: () => Promise<unknown>) => {
    await rest();
    for (const dismiss of (await page.getByLabel('Dismiss').all()).reverse()) await dismiss.dispatchEvent('click');
    return timeUntil(page, event, act, '.notices .notice');
  };
  const saved = async (act: () => Promise<unknown>, path?: string) => {
    const start = performance.now();
    const [download] = await Promise.all([page.waitForEvent('download'), act()]);
    const ms = performance.now() - start;
    await (path ? download.saveAs(path) : download.delete());
    return ms;
  };

  results['select a chain'] = await seven(async (i) => key('j', await storyAt(i + 1)));
  const anotherStory = async () => `.story:not([data-id="${await page.locator('.story').getAttribute('data-id')}"])`;
  results['give a verdict'] = await seven(async () => key('f', await anotherStory()));
  await page.locator('.item button').first().click();
  await rest();
  await button('Overview').click();
  results['open a victim’s steps'] = await rest().then(() =>
    timeUntil(page, 'click', () => page.locator('.overview .party text').first().click(), '.cytoscape canvas'),
  );
  results['draw the overview'] = await rest().then(() => key('b', '.overview .party'));
  results['open a response'] = await rest().then(() => key('R', '.response .measures'));
  results['tick a measure off'] = await change('click', () =>
    page.locator('.response .measures input').first().click(),
  );
  await page.keyboard.press('Escape');
  await page.keyboard.type('nn');
  results['split a chain'] = await change('keydown', () => page.keyboard.press('s'));
  await page.keyboard.press('r');
  results['make a rule'] = await change('click', () => button('Make the rule').click());
  results['undo it'] = await change('keydown', () => page.keyboard.press('u'));

  const views: number[] = (results['open a view'] = []);
  for (const [view, until] of Object.entries(VIEWS)) views.push(await rest().then(() => key(view, until)));
  results['open the dashboard'] = await rest().then(() => key('h', '.dashboard .sensors li'));
  results['open a device’s page'] = await seven(async (i) => {
    const link = page.getByLabel('Devices at risk').getByRole('button').nth(i);
    const ms = await timeUntil(page, 'click', () => link.click(), '.entity [aria-selected]');
    await page.goBack();
    return ms;
  });
  await page.keyboard.press('/');
  results['filter the table'] = await seven((i) => search(SEARCHES[i]));
  results['search an original field'] = await search('src_port:4444');

  await button('Triage').click();
  for (const format of EXPORTS) {
    await button('Export').click();
    results[`export: ${format}`] = await saved(() =>
      page.getByRole('dialog').getByRole('button', { name: format }).click(),
    );
  }
  const file = join(FOLDER, 'case.greychain');
  results['write the case file'] = await saved(() => page.keyboard.press('S'), file);
  await rest();
  results['longest task'] = await longest();

  await visit(page, url);
  results['reopen the case'] = await timeUntil(page, 'click', () => page.locator('.case-list .link').click(), CHAINS);
  await settle(page);
  results['open the case file'] = (await loadTime(page, url, [file])).ms;
  return results;
}

export async function workbench(url: string, files: string[]): Promise<string> {
  const results = await inBrowser((page) => timings(page, url, files));
  const shown = (ms: number | number[]): string =>
    Array.isArray(ms) ? `${shown(middle(ms))} (worst ${Math.round(Math.max(...ms))})` : `${Math.round(ms)} ms`;
  return Object.entries(results)
    .map(([name, ms]) => `\n  ${name.padEnd(36)}${shown(ms)}`)
    .join('');
}

/** From asking for the page to its first screen, and from there to the sample's chain. */
export async function start(url: string): Promise<string> {
  const runs = await rounds(5, () =>
    inBrowser(async (page) => {
      await settle(page);
      await page.goto(url, { waitUntil: 'commit' });
      const first = await (
        await page.waitForFunction(() => document.querySelector('.welcome') && performance.now())
      ).jsonValue();
      await visit(page, url);
      return [Number(first), await click(page, 'Open the sample plant', CHAINS)];
    }),
  );
  const [first, sample] = [0, 1].map((i) => Math.round(middle(runs.map((run) => run[i]))));
  return `first screen ${first} ms, sample ${sample} ms`;
}
