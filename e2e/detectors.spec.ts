import AxeBuilder from '@axe-core/playwright';
import { generateSamplePlant } from '../src/sample';
import { generateSampleTelemetry } from '../src/sample/telemetry';
import { add, downloaded, expect, history, saveState, steps, test } from './fixtures';

const button = (page, name) => page.getByRole('button', { name, exact: true });

test('dropped telemetry trains a detector, whose alerts join a chain', async ({ page }) => {
  test.slow();
  await add(page, ...generateSampleTelemetry());
  await expect(page.getByLabel('Use of source_ip')).toHaveValue('source');
  await page.getByLabel('Use of packets').selectOption('ignore');
  await expect(page.getByLabel('Use of packets')).toHaveValue('ignore');
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);

  await page.getByLabel('Seconds at most').fill('50');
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

  await add(page, ...generateSamplePlant());
  await expect(page.getByRole('button', { name: /^[1-9][\d,]* alerts in/ })).toBeVisible();
  await button(page, 'Raise alerts from sample-flows.csv').click();
  await expect(page.getByText('its alerts are now in the case')).toBeVisible();
  await expect(saveState(page)).toHaveText('Saved');
  await page.reload();
  await steps(page)
    .filter({ hasText: /Lateral movement \(detector\).*jump → eng-02/ })
    .click();
  await expect(page.getByRole('region', { name: 'Why it fired' })).toContainText('Shapley values');
});

test('an agent for many classes is trained, and its large layers are saved', async ({ page }) => {
  const rows = Array.from(
    { length: 1500 },
    (_, i) => `${(i % 30) + Math.sin(i) / 4},${Math.cos(i)},${i % 30 ? `attack ${i % 30}` : 'normal'}\n`,
  );
  await add(page, { name: 'classes.csv', text: `size,noise,label\n${rows.join('')}` });
  await page.getByLabel('Method').selectOption('drl-gan');
  await page.getByLabel('Seconds at most').fill('3');
  await button(page, 'Train').click();
  await expect(page.getByRole('region', { name: 'Reactions' })).toBeVisible({ timeout: 30_000 });
  const file = await downloaded(page, () => button(page, 'Export the detector').click());
  // More bytes than a worker's stack has room for as arguments.
  expect(JSON.parse(file).learned.layers.at(-1).weights.values.base64.length).toBeGreaterThan(100_000);
});

test('the sample’s detector supports a recovered step, and its twin can be taught an expected anomaly', async ({
  page,
}) => {
  await button(page, 'Open the sample plant').click();
  await steps(page).filter({ hasText: 'in telemetry' }).click();
  await expect(page.getByText(/Telemetry supports it/)).toBeVisible();
  await expect(page.getByRole('region', { name: 'Why it fired' })).toContainText('bytes_sent');

  await steps(page).filter({ hasText: 'Unexplained process behaviour' }).click();
  await page.getByRole('region', { name: 'Why it fired' }).getByRole('button', { name: 'sample-twin' }).click();
  await expect(page.getByRole('img', { name: /milk_temp, measured and predicted/ })).toBeVisible();
  await expect(page.getByRole('list', { name: 'Run it' })).toContainText(/sample-flows.csv.*it has no tag/);
  await button(page, 'It is expected…').click();
  await expect(page.getByLabel('Preview')).toContainText('It makes 1 change');
  await expect(button(page, 'Save the rule')).toBeInViewport();
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  const rule = page.getByRole('textbox', { name: 'Rule' });
  const proposed = await rule.inputValue();
  await rule.fill('always[0, 5s] nothing > 1');
  await expect(page.getByLabel('Preview')).toContainText('At character 15, there is no tag “nothing”');
  await rule.fill(proposed);
  await page.getByRole('textbox', { name: 'Name' }).fill('Scaled sensor');
  await button(page, 'Save the rule').click();
  await expect(page.getByRole('region', { name: 'Episodes' })).toContainText('Scaled sensor');
  await button(page, 'Triage').click();
  await expect(steps(page).last()).toContainText('Process fault on a compromised controller');
  await (await history(page)).filter({ hasText: 'Scaled sensor' }).getByRole('button', { name: 'Undo' }).click();
  await expect(page.getByText(/^Undid: In the twin/)).toHaveCount(2);
  await button(page, 'Triage').click();
  await expect(steps(page).last()).toContainText('Unexplained process behaviour');
});
