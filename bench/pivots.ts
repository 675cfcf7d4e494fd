// Timings of the pages of hosts, addresses, accounts, hashes and domains, each from the click to its painted alerts.
import { createHash } from 'node:crypto';
import { generateAlerts } from './alert-generator';
import { ensureInventoryFile, writeOnce } from './inputs';
import { timeLoad, timeUntil, watchLongTasks, withBrowserPage } from './measure';
import { formatTimings, waitUntilSaved, type Timings } from './timings';

const ROWS = 1_000_000;
const START = Date.UTC(2026, 5, 1);
const MS_PER_ROW = 600;

const hashFile = (file: number): string => createHash('sha256').update(`${file}`).digest('hex');

/** The first account, hash and domain are each in a quarter of all alerts. */
const PIVOTS = {
  'a host': ['host-7', 'host-1200', 'host-46'],
  'an outside address': ['32.0.1.7', '32.9.9.7', '33.1.1.7'],
  'an account': ['user0', 'user17', 'user4001'],
  'a hash': [0, 17, 40_001].map(hashFile),
  'a domain': ['site0.example.com', 'site17.example.com', 'site9001.example.com'],
};

/** A million alerts with 100,000 outside addresses, 5,000 accounts, 50,000 hashes and 10,000 domains. */
function* generateLines(): Generator<string> {
  const hashes = Array.from({ length: 50_000 }, (_, file) => hashFile(file));
  let chunk = '';
  for (const { alert, row } of generateAlerts(ROWS, 'outsiders', (at) => START + at * MS_PER_ROW)) {
    const id = row % 4 ? Math.floor(row / 4) : 0;
    const entities = {
      user: `user${id % 5000}`,
      sha256: hashes[id % 50_000],
      domain: `site${id % 10_000}.example.com`,
    };
    const record = { ...alert, ...entities };
    chunk += `${row ? '' : `${Object.keys(record).join()}\n`}${Object.values(record).join()}\n`;
    if (chunk.length < 2 ** 20) continue;
    yield chunk;
    chunk = '';
  }
  yield chunk;
}

export async function benchmarkPivots(url: string): Promise<string> {
  const files = [await writeOnce('pivots-1000000.csv', generateLines()), await ensureInventoryFile()];
  return withBrowserPage(async (page) => {
    const timings: Timings = { import: (await timeLoad(page, url, files)).ms };
    const getLongestTask = await watchLongTasks(page);
    const searches: number[] = (timings['search for a name'] = []);
    for (const [kind, values] of Object.entries(PIVOTS)) {
      const opens: number[] = (timings[`open the page of ${kind}`] = []);
      for (const value of values) {
        await page.keyboard.press('/');
        await page.locator('#search').fill(value);
        await waitUntilSaved(page);
        searches.push(await timeUntil(page, 'keydown', () => page.keyboard.press('Enter'), `[data-search="${value}"]`));
        const link = page.getByLabel('Matching entities').getByRole('button', { name: value, exact: true }).first();
        await waitUntilSaved(page);
        opens.push(await timeUntil(page, 'click', () => link.click(), '.entity .summary ~ .pane [aria-selected]'));
      }
    }
    timings['longest task'] = await getLongestTask();
    return formatTimings(timings);
  });
}
