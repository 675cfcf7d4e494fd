// On file://, every local page can read the browser's storage. Nothing is kept there without a passphrase.
import { useQuery } from '@tanstack/react-query';
import type { StorageProtection } from '../../worker/api';
import { changeCase, openCase } from './actions';
import { queryEngine, engine, queryClient } from './engine';
import { adoptPrivatePreferences, hidePrivatePreferences } from './private-preferences';

if (location.protocol === 'file:') hidePrivatePreferences();

/** The case in the page's address, while it waits for the passphrase. */
let lockedCase: string | undefined;

export const useProtection = (): StorageProtection | null | undefined =>
  useQuery({ queryKey: ['protection'], queryFn: () => engine.getProtection() }).data;

export async function reopenCase(id: string): Promise<void> {
  const protection = await engine.getProtection();
  if (protection?.lockedVaults && !(await engine.listCases()).some((saved) => saved.id === id)) lockedCase = id;
  else await openCase(id);
}

/** Throws if the passphrase opens nothing. */
export async function unlock(passphrase: string, mayCreate: boolean): Promise<void> {
  try {
    await adoptPrivatePreferences(await engine.unlock(passphrase, mayCreate));
  } finally {
    void queryClient.invalidateQueries();
  }
  const wanted = (await engine.listCases()).find(({ id }) => id === lockedCase);
  if (wanted && !(await queryEngine('overview')).changed) await openCase(wanted.id);
}

export const encryptOldCases = () => changeCase(() => engine.encryptOldCases());

export function deleteLockedCases(): void {
  if (confirm('Delete every case that is kept under another passphrase in this browser? That cannot be undone.'))
    void changeCase(() => engine.deleteLockedCases(), 'They were not deleted');
}
