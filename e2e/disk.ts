import { expect } from './fixtures';

export const ONE_FILE = new URL('../dist/greychain.html', import.meta.url).href;
export const PASSPHRASE = 'correct horse battery';

export async function setPassphrase(page, passphrase = PASSPHRASE) {
  await page.getByLabel('Passphrase').fill(passphrase);
  await page.getByLabel('Type it again').fill(passphrase);
  await page.getByRole('button', { name: 'Encrypt and save' }).click();
  await expect(page.getByLabel('Passphrase')).toBeHidden();
}

export async function unlock(page, passphrase = PASSPHRASE) {
  await page.getByLabel('Passphrase').fill(passphrase);
  await page.getByRole('button', { name: 'Unlock' }).click();
}
