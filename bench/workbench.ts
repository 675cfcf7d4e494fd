// Timings of what an analyst does with an open case, each from the key or click to the painted result.
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { recordAim } from './aims';
import { BENCH_FOLDER } from './inputs';
import {
  CHAINS_SELECTOR,
  timeClick,
  withBrowserPage,
  timeLoad,
  watchLongTasks,
  computeMedian,
  runRounds,
  settle,
  timeUntil,
  visit,
} from './measure';
import { formatTimings, waitUntilSaved, type Timings } from './timings';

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

async function timeWorkbenchActions(page: Page, url: string, files: string[]): Promise<Timings> {
  const { ms: imported } = await timeLoad(page, url, files);
  const results: Timings = { import: imported };
  const getLongestTask = await watchLongTasks(page);
  const timeKey = (name: string, until: string) => timeUntil(page, 'keydown', () => page.keyboard.press(name), until);
  const getButton = (name: string) => page.getByRole('button', { name }).last();
  const runSevenRounds = (run: (round: number) => Promise<number>) =>
    runRounds(7, (round) => waitUntilSaved(page).then(() => run(round)));
  const getItemSelector = async (i: number) =>
    `.selected-item[data-id="${await page.locator('.item').nth(i).getAttribute('data-id')}"]`;
  const search = async (text: string) => {
    await page.locator('#search').fill(text);
    return timeKey('Enter', `[data-search="${text}"]`);
  };
  /** A change is done when its notice shows. */
  const timeChange = async (event: string, act: () => Promise<unknown>) => {
    await waitUntilSaved(page);
    // In one go: a notice also leaves by itself, and a click on one that has left would wait for minutes.
    await page
      .getByLabel('Dismiss')
      .evaluateAll((buttons: HTMLElement[]) => buttons.forEach((button) => button.click()));
    return timeUntil(page, event, act, '.notices .notice');
  };
  const timeDownload = async (act: () => Promise<unknown>, path: string) => {
    const start = performance.now();
    const [download] = await Promise.all([page.waitForEvent('download'), act()]);
    const ms = performance.now() - start;
    await download.saveAs(path);
    return ms;
  };

  results['select a chain'] = await runSevenRounds(async (i) => timeKey('j', await getItemSelector(i + 1)));
  const getOtherItemSelector = async () =>
    `.selected-item:not([data-id="${await page.locator('.selected-item').getAttribute('data-id')}"])`;
  results['give a verdict'] = await runSevenRounds(async () => timeKey('f', await getOtherItemSelector()));
  await page.locator('.item button').first().click();
  await waitUntilSaved(page);
  await getButton('Overview').click();
  results['open a victim’s steps'] = await waitUntilSaved(page).then(() =>
    timeUntil(page, 'click', () => page.locator('.overview .party text').first().click(), '.cytoscape[data-drawn]'),
  );
  results['draw the overview'] = await waitUntilSaved(page).then(() => timeKey('b', '.overview .party'));
  results['draw the plant map'] = await waitUntilSaved(page).then(() => timeKey('v', '.plant .zone'));
  await page.keyboard.press('v');
  results['open a response'] = await waitUntilSaved(page).then(() => timeKey('R', '.response .measures'));
  results['tick a measure off'] = await timeChange('click', () =>
    page.locator('.response .measures input').first().click(),
  );
  await page.keyboard.press('Escape');
  await page.keyboard.type('nn');
  results['split a chain'] = await timeChange('keydown', () => page.keyboard.press('s'));
  await page.keyboard.press('r');
  await page.locator('.rule-preview').getByText('It matches').waitFor();
  results['make a rule'] = await timeChange('click', () => getButton('Make the rule').click());
  results['undo it'] = await timeChange('keydown', () => page.keyboard.press('u'));

  await page.keyboard.press('r');
  await getButton('Make the rule').waitFor();
  for (const part of await page.getByRole('dialog').getByRole('checkbox').all()) await part.uncheck();
  results['preview a rule on a field'] = await timeUntil(
    page,
    'change',
    () => page.getByLabel('Add a condition').selectOption({ label: 'proto: TCP' }),
    '.rule-preview[data-conditions="1"]',
  );
  await page.keyboard.press('Escape');

  await page.keyboard.press('z');
  results['narrow the time range'] = await runSevenRounds(async () => {
    const from = await page.locator('.inbox').getAttribute('data-from');
    return timeKey('PageUp', `.inbox[data-from]:not([data-from="${from}"])`);
  });
  await page.keyboard.press('Escape');

  const views: number[] = (results['open a view'] = []);
  for (const [view, until] of Object.entries(VIEWS))
    views.push(await waitUntilSaved(page).then(() => timeKey(view, until)));
  results['open the dashboard'] = await waitUntilSaved(page).then(() => timeKey('h', '.dashboard .sensors li'));
  results['open a device’s page'] = await runSevenRounds(async (i) => {
    const link = page.getByLabel('Devices at risk').getByRole('button').nth(i);
    const ms = await timeUntil(page, 'click', () => link.click(), '.entity .summary ~ .pane [aria-selected]');
    await page.goBack();
    return ms;
  });
  await page.keyboard.press('/');
  results['filter the table'] = await runSevenRounds((i) => search(SEARCHES[i]));
  results['search an original field'] = await search('src_port:4444');

  await getButton('Triage').click();
  const file = join(BENCH_FOLDER, 'case.greychain');
  results['write the case file'] = await timeDownload(() => page.keyboard.press('S'), file);
  await waitUntilSaved(page);
  results['longest task'] = await getLongestTask();

  await visit(page, url);
  results['reopen the case'] = await timeUntil(
    page,
    'click',
    () => page.locator('.case-list .link').click(),
    CHAINS_SELECTOR,
  );
  await settle(page);
  results['open the case file'] = (await timeLoad(page, url, [file])).ms;
  return results;
}

export async function benchmarkWorkbench(url: string, files: string[], hasAims = false): Promise<string> {
  const timings = await withBrowserPage((page) => timeWorkbenchActions(page, url, files));
  if (hasAims) {
    recordAim('making a rule at 1M, seconds', Number(timings['make a rule']) / 1000);
    recordAim('undoing a rule at 1M, seconds', Number(timings['undo it']) / 1000);
  }
  return formatTimings(timings);
}

/** From asking for the page to its first screen, and from there to the sample's chain. */
export async function benchmarkStartup(url: string): Promise<string> {
  const runs = await runRounds(5, () =>
    withBrowserPage(async (page) => {
      await settle(page);
      await page.goto(url, { waitUntil: 'commit' });
      const first = await (
        await page.waitForFunction(() => document.querySelector('.welcome') && performance.now())
      ).jsonValue();
      await visit(page, url);
      return [Number(first), await timeClick(page, 'Open the sample plant', CHAINS_SELECTOR)];
    }),
  );
  const [first, sample] = [0, 1].map((i) => Math.round(computeMedian(runs.map((run) => run[i]))));
  return `first screen ${first} ms, sample ${sample} ms`;
}
