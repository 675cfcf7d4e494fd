// On file://, every local page can read the browser's storage. Nothing is kept there without a passphrase.
import { useQuery } from '@tanstack/react-query';
import type { Protection } from '../../worker/api';
import { change, openCase } from './actions';
import { ask, engine, queryClient } from './engine';
import { adoptPrivatePreferences, hidePrivatePreferences } from './private-preferences';

if (location.protocol === 'file:') hidePrivatePreferences();

/** The case in the page's address, while it waits for the passphrase. */
let lockedCase: string | undefined;

export const useProtection = (): Protection | null | undefined =>
  useQuery({ queryKey: ['protection'], queryFn: () => engine.protection() }).data;

export async function reopenCase(id: string): Promise<void> {
  const protection = await engine.protection();
  if (protection?.lockedVaults && !(await engine.cases()).some((saved) => saved.id === id)) lockedCase = id;
  else await openCase(id);
}

/** Throws if the passphrase opens nothing. */
export async function unlock(passphrase: string, mayCreate: boolean): Promise<void> {
  try {
    await adoptPrivatePreferences(await engine.unlock(passphrase, mayCreate));
  } finally {
    void queryClient.invalidateQueries();
  }
  const wanted = (await engine.cases()).find(({ id }) => id === lockedCase);
  if (wanted && !(await ask('overview')).changed) await openCase(wanted.id);
}

export const encryptOldCases = () => change(() => engine.encryptOldCases());

export function deleteLockedCases(): void {
  if (confirm('Delete every case that is kept under another passphrase in this browser? That cannot be undone.'))
    void change(() => engine.deleteLockedCases(), 'They were not deleted');
}
