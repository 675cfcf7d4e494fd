import AxeBuilder from '@axe-core/playwright';
import { samplePlant } from '../src/sample';
import { sampleTelemetry } from '../src/sample/telemetry';
import { add, downloaded, expect, saveState, steps, test } from './fixtures';

const button = (page, name) => page.getByRole('button', { name, exact: true });

test('dropped telemetry trains a detector, whose alerts join a chain', async ({ page }) => {
  test.slow();
  await add(page, ...sampleTelemetry());
  await expect(page.getByLabel('Use of source_ip')).toHaveValue('source');
  await page.getByLabel('Use of packets').selectOption('ignore');
  await expect(page.getByLabel('Use of packets')).toHaveValue('ignore');
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);

  await button(page, 'Train').click();
  await expect(page.getByRole('region', { name: 'Leaderboard' })).toBeVisible({ timeout: 30_000 });
  await page.getByRole('region', { name: 'Training' }).getByRole('button', { name: 'Cancel' }).click();
  await expect(page.getByText('Cancelled. Nothing has changed.')).toBeVisible();

  await page.getByLabel('Seconds at most').fill('15');
  await button(page, 'Train').click();
  await expect(page.getByRole('region', { name: 'Confusion matrix' })).toBeVisible({ timeout: 40_000 });
  await expect(page.getByRole('img', { name: /^Shapley summary/ })).not.toContainText('packets');
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  const file = await downloaded(page, () => button(page, 'Export the detector').click());
  expect(JSON.parse(file.toString())).toMatchObject({ format: 'greychain-detector', version: 1 });

  await add(page, ...samplePlant());
  await button(page, 'Raise alerts from sample-flows.csv').click();
  await expect(page.getByText('they are now alerts')).toBeVisible();
  await expect(saveState(page)).toHaveText('Saved');
  await page.reload();
  await steps(page)
    .filter({ hasText: /Lateral movement \(detector\).*jump → eng-02/ })
    .click();
  await expect(page.getByRole('region', { name: 'Why it fired' })).toContainText('Shapley values');
});

test('the sample’s recovered step shows its support with no training', async ({ page }) => {
  await button(page, 'Open the sample plant').click();
  await steps(page).filter({ hasText: 'in telemetry' }).click();
  await expect(page.getByText(/Telemetry supports it/)).toBeVisible();
  await expect(page.getByRole('region', { name: 'Why it fired' })).toContainText('bytes_sent');
});
