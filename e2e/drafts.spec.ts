import { createIncidentFiles } from '../src/testing/incident-files';
import { ONE_FILE } from './disk';
import { add, button, chains, expect, freezeNextSave, pressOutsideDialogs, saveState, steps, test } from './fixtures';

const note = (page) => page.getByLabel('Note for the next verdict');
const readLocalStorage = (page) => page.evaluate(() => JSON.stringify(localStorage));

async function openIncident(page) {
  await add(page, ...createIncidentFiles());
  await expect(chains(page)).toHaveCount(1);
  await expect(saveState(page)).toHaveText('Saved');
}

async function reloadWhenSaved(page) {
  await expect(saveState(page)).toHaveText('Saved');
  await page.reload();
  await expect(chains(page).first()).toBeVisible();
}

test('keys that no save has reached outlast the tab, and leave no copy once they are saved', async ({ page }) => {
  await openIncident(page);
  await note(page).fill('Called');
  await expect.poll(() => readLocalStorage(page)).not.toContain('Called');
  await freezeNextSave(page, () => note(page).fill('Called the night shift'));
  const address = page.url();
  const next = await page.context().newPage();
  await page.close();

  await next.goto(address);
  await expect(note(next)).toHaveValue('Called the night shift');
  await expect.poll(() => readLocalStorage(next)).not.toContain('night shift');
  await reloadWhenSaved(next);
  await expect(note(next)).toHaveValue('Called the night shift');
});

test('unsaved keys are deleted with their case', async ({ page, url }) => {
  await openIncident(page);
  await freezeNextSave(page, () => note(page).fill('Called the night shift'));
  await page.goto('about:blank');
  await page.goto(url);
  expect(await readLocalStorage(page)).toContain('night shift');
  await page.getByRole('button', { name: /^Delete wombatworks/ }).click();
  await expect.poll(() => readLocalStorage(page)).not.toContain('night shift');
});

test('a page from a disk puts no key where other pages can read it', async ({ page }) => {
  await page.goto(ONE_FILE);
  await add(page, ...createIncidentFiles());
  await note(page).fill('Called the night shift');
  await expect(saveState(page)).toHaveText('Not saved');
  expect(await readLocalStorage(page)).not.toContain('night shift');
});

test('NIS2 times outlast a reload, and so does emptying one', async ({ page }) => {
  await openIncident(page);
  const warned = page.getByLabel('Early warning sent');
  await page.keyboard.press('R');
  await warned.fill('2026-03-02T11:30');
  await reloadWhenSaved(page);
  await page.keyboard.press('R');
  await expect(warned).toHaveValue('2026-03-02T11:30');
  await page.getByLabel('Became aware').fill('2026-03-02T10:00');
  await page.keyboard.press('Escape');
  await expect(page.getByRole('list', { name: 'NIS2 deadlines' })).toContainText('03-02 11:30');

  await pressOutsideDialogs(page, 'R');
  await warned.fill('');
  await reloadWhenSaved(page);
  await page.keyboard.press('R');
  await expect(page.getByLabel('Became aware')).toHaveValue('2026-03-02T10:00');
  await expect(warned).toHaveValue('');
});

test('a rule’s ticks outlast a reload, until Cancel', async ({ page }) => {
  await openIncident(page);
  const onlyThere = page.getByRole('checkbox', { name: /^Only on/ });
  await steps(page).filter({ hasText: 'SMB exploit' }).click();
  await page.keyboard.press('r');
  await onlyThere.uncheck();
  await reloadWhenSaved(page);
  await button(page, 'History').click();
  await expect(page.getByRole('region', { name: 'Drafts' })).toContainText('Only this target no');
  await page.getByRole('button', { name: /^A new rule for SMB exploit/ }).click();
  await expect(onlyThere).not.toBeChecked();
  await expect(page.getByRole('checkbox', { name: /^Only from/ })).toBeChecked();
  await button(page, 'Cancel').click();
  await expect(page.getByRole('region', { name: 'Drafts' })).toBeHidden();
});

test('a twin’s limits wait in their form until they are saved', async ({ page }) => {
  await button(page, 'Open the sample plant').click();
  await steps(page).filter({ hasText: 'Unexplained process behaviour' }).click();
  await page.getByRole('region', { name: 'Why it fired' }).getByRole('button', { name: 'sample-twin' }).click();
  const highest = page.getByLabel('Highest pasteur-plc-02.milk_temp');
  await highest.fill('99.5');
  await button(page, 'History').click();
  await expect(page.getByRole('region', { name: 'Drafts' })).toContainText('Highest pasteur-plc-02.milk_temp 99.5');
  await button(page, 'The twin sample-twin').click();
  await expect(highest).toHaveValue('99.5');
  await button(page, 'Save the tags').click();
  await button(page, 'History').click();
  await expect(page.getByRole('list', { name: 'History' })).toContainText('milk_temp');
  await expect(page.getByRole('region', { name: 'Drafts' })).toBeHidden();
});

test('a case’s new name is kept when Escape closes its dialog', async ({ page }) => {
  await openIncident(page);
  await page.getByTitle('Cases').click();
  await page.getByLabel('Name of this case').fill('Tuesday night');
  await page.keyboard.press('Escape');
  await expect(page.getByTitle('Cases')).toContainText('Tuesday night');
});
