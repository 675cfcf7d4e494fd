import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { downloaded, expect, exportOf, history, steps, test } from './fixtures';
import { CLI } from './server';

const analyze = (...args) =>
  JSON.parse(execFileSync(process.execPath, [CLI, 'analyze', ...args], { maxBuffer: 2 ** 28, stdio: 'pipe' }));

test('the command gives the page’s report for a case with a twin, a detector and a verdict', async ({ page }, info) => {
  await page.getByRole('button', { name: 'Open the sample plant' }).click();
  await expect(steps(page).last()).toContainText('Unexplained process behaviour');
  await page.keyboard.press('e');
  await expect(await history(page)).toContainText([/Escalated/]);
  const report = JSON.parse(await exportOf(page, /^JSON/));
  const path = info.outputPath('case.greychain');
  writeFileSync(path, await downloaded(page, () => page.keyboard.press('S')));
  expect(JSON.stringify(report)).toContain('Telemetry supports it');
  expect(analyze(path)).toEqual(report);
});
