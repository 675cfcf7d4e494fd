import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { generateSamplePlant } from '../src/sample';
import { add, downloaded, expect, downloadExport, history, steps, test } from './fixtures';
import { CLI } from './server';

const analyze = (...args) =>
  String(execFileSync(process.execPath, [CLI, 'analyze', ...args], { maxBuffer: 2 ** 28, stdio: 'pipe' }));

test('the command gives the page’s report for a case with a twin, a detector and a verdict', async ({ page }, info) => {
  await page.getByRole('button', { name: 'Open the sample plant' }).click();
  await expect(steps(page).last()).toContainText('Unexplained process behaviour');
  await page.keyboard.press('e');
  await expect(await history(page)).toContainText([/Escalated/]);
  await expect(page.getByLabel('Compute back end')).toContainText('WebGL');
  const report = String(await downloadExport(page, /^JSON/));
  const path = info.outputPath('case.greychain');
  writeFileSync(path, await downloaded(page, () => page.keyboard.press('S')));
  expect(report).toContain('Telemetry supports it');
  expect(analyze(path)).toBe(report);
});

test('two copies are merged, a list is matched and a rule is edited', async ({ page, browser, url }, info) => {
  const button = (name) => page.getByRole('button', { name, exact: true });
  await add(page, ...generateSamplePlant());
  await expect(steps(page).first()).toBeVisible();
  const night = await (await browser.newContext()).newPage();
  await night.goto(url);
  await add(night, { name: 'handover', text: await downloaded(page, () => page.keyboard.press('S')) });
  const paths = [];
  for (const [copy, key] of [
    [page, 'f'],
    [night, 'e'],
  ]) {
    await expect(steps(copy).first()).toBeVisible();
    await copy.keyboard.press(key);
    await expect(await history(copy)).toHaveCount(1);
    paths.push(info.outputPath(`${key}.greychain`));
    writeFileSync(paths.at(-1), await downloaded(copy, () => copy.keyboard.press('S')));
  }
  await night.context().close();

  await page.getByLabel('Add files').setInputFiles(paths[1]);
  await button('Merge').click();
  await expect(page.getByText(/copies disagree on 1 verdict/)).toBeVisible();
  expect(analyze(...paths)).toBe(String(await downloadExport(page, /^JSON/)));
  await button('Decide').click();
  await button('Keep “Escalated”').click();
  await expect(page.getByRole('dialog')).toBeHidden();
  await expect(await history(page)).toContainText([/deciding a conflict/, /Escalated/, /False positive/]);

  const alerts = 'time,signature,host,command\n2026-03-02 10:00,Script started,desk-01,sync --to bad.example\n';
  await add(page, { name: 'edr.csv', text: alerts }, { name: 'feed.txt', text: 'bad[.]example\n' });
  await expect(page.getByText('feed.txt is an indicator list. 1 of its indicators is in 1 alert.')).toBeVisible();
  await button('Sources').click();
  await page.getByRole('list', { name: 'Matches' }).getByRole('button').click();
  await expect(page.getByText('It matches “bad.example” in the indicator list “feed.txt”.')).toBeVisible();

  await page.keyboard.press('r');
  await page.getByLabel('Add a condition').selectOption({ label: 'command: sync --to bad.example' });
  await expect(page.getByRole('dialog')).toContainText('It will not grey 1 burst');
  await button('Make the rule').click();
  await button('Rules').click();
  await button('Edit').click();
  await page.getByLabel('Value').fill('sync --to good.example');
  await page.keyboard.press('Escape');
  await button('History').click();
  await page
    .getByRole('region', { name: 'Drafts' })
    .getByRole('button', { name: /^The rule/ })
    .click();
  await button('Save the rule').click();
  await expect(page.getByRole('region', { name: 'Drafts' })).toBeHidden();
  await button('Rules').click();
  await expect(page.getByRole('heading', { name: /sync --to/ })).toContainText(['good.example']);
});
