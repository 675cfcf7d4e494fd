import type { Page } from '@playwright/test';

/** Fills in the dialog, up to its last button. */
export async function describeCluster(
  page: Page,
  url: string,
  index: string,
  preset: string,
  { filter = '', end = '2030-01-01T00:00' } = {},
): Promise<void> {
  await page.getByRole('button', { name: 'Add a live source' }).click();
  await page.getByLabel('Address').fill(url);
  await page.getByLabel('Index or pattern').fill(index);
  await page.getByLabel('Kind of index').selectOption(preset);
  await page.getByRole('combobox', { name: /^Time/ }).selectOption('fixed');
  await page.getByLabel('From, in UTC').fill('2020-01-01T00:00');
  await page.getByLabel('To (empty').fill(end);
  await page.getByLabel('Filter').fill(filter);
}
