import AxeBuilder from '@axe-core/playwright';
import { createIncidentFiles } from '../src/testing/incident-files';
import { findViolations } from './accessibility';
import { add, chains, expect, downloadExport, pressOutsideDialogs, test } from './fixtures';

test('contains a chain, starts the NIS2 clocks and reports it, by keyboard', async ({ page, context }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await add(page, ...createIncidentFiles());
  await expect(chains(page)).toHaveCount(1);
  const dialog = page.getByRole('dialog');

  await page.keyboard.type('tR');
  await expect(dialog.getByRole('checkbox').first()).toBeFocused();
  const isolate = dialog.getByRole('checkbox', { name: /^Isolate potoroo-eng/ });
  await isolate.press('Space');
  await expect(dialog.getByRole('heading', { name: 'Contain first: 1 of 10 done' })).toBeVisible();
  await isolate.press('Space');
  await expect(isolate).not.toBeChecked();
  await isolate.press('Space');
  await expect(isolate).toBeChecked();
  await dialog.getByLabel('Became aware').fill('2026-03-02T10:00');
  await dialog.getByLabel('cross-border').fill('No');
  expect(await findViolations(page, 'dialog')).toEqual([]);
  // What was typed is kept, however the dialog is left.
  await page.keyboard.press('Escape');
  await expect(page.getByRole('list', { name: 'NIS2 deadlines' })).toContainText('due by 03-03 10:00');
  await pressOutsideDialogs(page, 'R');
  await dialog.getByLabel('Became aware').press('Backspace');
  await page.keyboard.press('Escape');
  await expect(page.getByText('“Became aware” was not saved')).toBeVisible();
  // The closed chain is still selected, and Tab reaches the rows that are left.
  await expect(page.locator('.inbox .item button[tabindex="0"]')).toHaveCount(1);

  await pressOutsideDialogs(page, 'X');
  await dialog.getByRole('button', { name: 'Copy nis2' }).press('Enter');
  await expect(page.getByText('Copied')).toBeVisible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toMatch(
    /aware: 2026-03-02 10:00.*impact\? No.*Isolate potoroo-eng: Done/s,
  );

  await page.keyboard.press('X');
  await dialog.getByRole('checkbox', { name: 'Redact' }).press('Space');
  await dialog.getByRole('checkbox', { name: '203.0.113.66' }).press('Space');
  expect(await findViolations(page, 'dialog')).toEqual([]);
  // The next key may come before the browser's `close` event.
  await dialog.evaluate((element: HTMLDialogElement) =>
    element.addEventListener('close', (event) => event.stopImmediatePropagation(), true),
  );
  await page.keyboard.press('Escape');
  const download = page.waitForEvent('download');
  const report = String(await downloadExport(page, 'HTML report'));
  expect((await download).suggestedFilename()).toBe('redacted.html');
  expect(report).toContain('203.0.113.66');
  expect(report).not.toMatch(/potoroo|wombat|10\.71\.|203\.0\.113\.9/);

  const reader = await context.newPage();
  await reader.setContent(report);
  expect((await new AxeBuilder({ page: reader }).setLegacyMode().analyze()).violations).toEqual([]);
});
