import { gzipSync, strToU8, zipSync } from 'fflate';
import { launchOptions } from './chromium';
import { add, expect, manyAlerts, saveState, test } from './fixtures';

test.use({ launchOptions: { ...launchOptions, args: ['--js-flags=--expose-gc'] } });

test('files are read to their end, however often the garbage collector runs', async ({ page }) => {
  const [plain, gzipped, zipped, wide] = ['a', 'b', 'c', 'd'].map((mark) =>
    manyAlerts(20_000).text.replaceAll('rule', mark),
  );
  await expect.poll(() => page.workers().length).toBe(1);
  await page.workers()[0].evaluate(() => void setInterval(() => globalThis.gc()));
  await add(
    page,
    { name: 'plain.csv', text: plain },
    { name: 'packed.csv.gz', text: gzipSync(strToU8(gzipped)) },
    { name: 'packed.zip', text: zipSync({ 'inner.csv': strToU8(zipped) }) },
    { name: 'wide.csv', text: Buffer.from(`\ufeff${wide}`, 'utf16le') },
  );
  await expect(page.getByRole('button', { name: /80,004 alerts/ })).toBeVisible();
  await expect(saveState(page)).toHaveText(/^Saved/);
});
