import { add, expect, test } from './fixtures';

const file = (name, day) => ({
  name,
  text: `wann,was,wer,wen\n2026-03-${day} 10:00,Port scan seen,10.0.0.1,10.0.0.2\n2026-03-${day} 11:00,Odd packet here,10.0.0.3,10.0.0.4\n`,
});

test('an answer holds for every file with its header, and so does its correction', async ({ page }) => {
  const dialog = page.getByRole('dialog');
  const card = (name) => page.getByRole('region', { name });
  const role = (field) => page.getByLabel(`Role of ${field}`);
  const zone = page.getByLabel('Zone of times that name none');
  const edit = (name) => card(name).getByRole('button', { name: 'Change how it is read' }).click();
  async function confirm() {
    await dialog.getByRole('button', { name: 'Read the file' }).click();
    await expect(dialog).toBeHidden();
  }

  await add(page, file('a.csv', 14));
  await expect(dialog).toBeVisible();
  await page.keyboard.press('Escape');
  await expect(page.getByText('a.csv was not added')).toBeVisible();

  await add(page, file('a.csv', 14), file('b.csv', 15));
  await zone.selectOption('Europe/Berlin');
  await confirm();
  await expect(page.getByText('The answer also holds for b.csv')).toBeVisible();
  await add(page, file('c.csv', 16));
  await page.keyboard.press('8');
  await expect(card('c.csv')).toContainText('in Europe/Berlin');

  await edit('b.csv');
  await role('wer').selectOption('target');
  await role('wen').selectOption('source');
  await zone.selectOption('Asia/Tokyo');
  await confirm();
  await expect(page.getByText('The answer also holds for a.csv and c.csv')).toBeVisible();
  await expect(card('c.csv')).toContainText('in Asia/Tokyo');
  await expect(card('a.csv')).toContainText('in Europe/Berlin');

  await edit('a.csv');
  await expect(role('wer')).toHaveValue('target');
  await page.getByLabel('Site').fill('north');
  await confirm();
  await add(page, file('d.csv', 17));
  await expect(card('d.csv')).toContainText('in Asia/Tokyo');
  await edit('d.csv');
  await expect(role('wer')).toHaveValue('target');
  await dialog.getByRole('button', { name: 'Reset the columns' }).click();
  await expect(role('wer')).toHaveValue('source');
  await page.keyboard.press('Escape');

  await add(page, { name: 'things.csv', text: 'ding,wo,art\nplc-1,10.0.0.2,PLC\nplc-2,10.0.0.4,PLC\n' });
  await expect(role('wo')).toHaveValue('address');
  await role('art').selectOption('type');
  await confirm();
  await expect(card('things.csv')).toContainText(/inventory.*2 read/s);
});
