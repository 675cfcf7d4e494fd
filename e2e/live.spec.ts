import { once } from 'node:events';
import { appendFileSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import AxeBuilder from '@axe-core/playwright';
import { test as bare } from '@playwright/test';
import { expect, history, saveState, steps, test } from './fixtures';
import { CLI, serve } from './server';

const lines = (from, to) =>
  Array.from(
    { length: to - from },
    (_, i) =>
      `${JSON.stringify({ time: 1773482400 + from + i, signature: 'Ransomware detected', src: '10.0.0.1', dst: '10.0.0.2' })}\n`,
  ).join('');
const expectAlertCount = (page, count) =>
  expect(page.getByRole('button', { name: new RegExp(`^${count} alerts in`) })).toBeVisible();
const status = (page) => page.getByRole('group', { name: 'Live sources' });

bare('--follow loses and doubles nothing over a rotation, a restart, a reload and a new tab', async ({ page }) => {
  const folder = mkdtempSync(join(tmpdir(), 'greychain-'));
  const log = join(folder, 'eve.json');
  process.env.XDG_STATE_HOME = folder;
  writeFileSync(log, lines(0, 10));
  const first = await serve([process.execPath, CLI, '--follow', log]);
  const { origin, port, hash } = new URL(first.url);
  await page.goto(first.url);
  await expectAlertCount(page, 10);
  expect(page.url()).not.toContain('follow');

  const requestStatus = async (headers) => (await page.request.get(`${origin}/follow`, { headers })).status();
  const Authorization = `Bearer ${hash.split('=')[1]}`;
  expect([
    await requestStatus({}),
    await requestStatus({ Authorization, Origin: 'http://other.example' }),
    await requestStatus({ Authorization }),
  ]).toEqual([401, 401, 200]);

  first.stop();
  await expect(status(page)).toContainText('retrying');
  appendFileSync(log, lines(10, 15));
  renameSync(log, `${log}.1`);
  writeFileSync(log, lines(15, 18));
  const second = await serve([process.execPath, CLI, '--follow', log], port);
  await expectAlertCount(page, 18);

  appendFileSync(log, lines(18, 20));
  await expectAlertCount(page, 20);
  await expect(saveState(page)).toHaveText('Saved');
  page.on('dialog', (dialog) => dialog.accept());
  await page.reload();
  appendFileSync(log, lines(20, 21));
  await expectAlertCount(page, 21);
  await expect(status(page)).not.toContainText('gap');

  // The address that the command prints leads back to this case and its verdicts.
  await page.keyboard.press('e');
  await expect(await history(page)).toContainText([/Escalated/]);
  await expect(saveState(page)).toHaveText('Saved');
  const ownCase = page.url();
  const tab = await page.context().newPage();
  await tab.goto(second.url);
  await expect(tab.getByText('open in another tab')).toBeVisible();
  await page.close();
  appendFileSync(log, lines(21, 22));
  await tab.goto(second.url);
  await expectAlertCount(tab, 22);
  await expect(tab).toHaveURL(ownCase);
  await expect(await history(tab)).toContainText([/Escalated/]);
  await tab.keyboard.press('8');
  await expect(tab.getByRole('region', { name: 'eve.json' })).toContainText('Last heard');
  second.stop();
  rmSync(folder, { recursive: true });
});

bare('a source that lacks CORS or a sign-in says how to fix it', async ({ page }) => {
  let isOpen = false;
  const source = createServer(({ method, headers }, response) => {
    const cors = isOpen
      ? { 'Access-Control-Allow-Origin': '*', 'Access-Control-Allow-Headers': 'Authorization, Range' }
      : {};
    response
      .writeHead(method === 'OPTIONS' || headers.authorization === 'Bearer hush' ? 200 : 401, cors)
      .end(lines(0, 3));
  });
  await once(source.listen(0, '127.0.0.1'), 'listening');
  const { url, stop } = await serve();
  await page.goto(url);
  await page.getByRole('button', { name: 'Add a live source' }).click();
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  await page.getByRole('button', { name: 'A polled URL' }).click();
  await page.getByLabel('Address').fill(`http://127.0.0.1:${source.address().port}/alerts`);
  await page.getByRole('button', { name: 'Connect' }).click();
  await expect(page.getByText(`its CORS settings allow the origin ${new URL(url).origin}`)).toBeVisible();
  isOpen = true;
  await expect(page.getByText('asks for a sign-in')).toBeVisible();
  await page.getByRole('button', { name: 'Sign in' }).click();
  await page.getByLabel('Or a token').fill('hush');
  await page.getByRole('button', { name: 'Sign in and resume' }).click();
  await expectAlertCount(page, 3);
  stop();
  source.close().closeAllConnections();
});

test('a file in a chosen folder is followed, and can be paused', async ({ page }) => {
  // No test can work the system's own dialog, so the browser's private folder is chosen in its place.
  await page.evaluate(() => (window.showDirectoryPicker = () => navigator.storage.getDirectory()));
  const write = (text) =>
    page.evaluate(async (content) => {
      const file = await (
        await (await navigator.storage.getDirectory()).getFileHandle('fast.json', { create: true })
      ).createWritable();
      await file.write(content);
      await file.close();
    }, text);
  await write(lines(0, 4));
  await page.getByRole('button', { name: 'Add a live source' }).click();
  await page.getByRole('button', { name: 'A growing file' }).click();
  await page.getByRole('button', { name: 'Choose the folder' }).click();
  await expect(page.getByRole('combobox', { name: 'File' })).toHaveValue('fast.json');
  await page.getByRole('button', { name: 'Connect' }).click();
  await expectAlertCount(page, 4);
  await page.getByRole('button', { name: 'Pause', exact: true }).click();
  await expect(status(page)).toContainText('paused');
  await write(lines(0, 6));
  await page.getByRole('button', { name: 'Resume' }).click();
  await expectAlertCount(page, 6);
  await write(lines(50, 52));
  await expectAlertCount(page, 8);
  await expect(status(page)).toContainText('1 gap');
});

test('the replayed sample grows its chain in place, and the late alert fills the recovered step', async ({ page }) => {
  test.slow();
  await page.getByRole('button', { name: 'Replay it as a stream' }).click();
  await expect(page.getByRole('heading', { name: /Phishing on desk-17/ })).toBeVisible({ timeout: 60_000 });
  await page
    .getByRole('list', { name: 'Chains' })
    .getByRole('button', { name: /Phishing on desk-17/ })
    .click();
  await steps(page).filter({ hasText: 'Mail attachment' }).click();
  const hop = steps(page).filter({ hasText: 'jump → eng-02' });
  await expect(hop).toContainText('recovered', { timeout: 30_000 });
  await expect(hop).not.toContainText('recovered', { timeout: 40_000 });
  await expect(page.locator('.step.selected')).toContainText('Mail attachment');
});
