// A page that is being closed cannot wait for a save, but localStorage takes a write at once. It holds what was typed
// since the last save, until the next one.

/** `null` stands for a draft that was removed. */
export type DraftEdits = Record<string, string | null>;

const PREFIX = 'greychain unsaved drafts ';

/** Gives nothing where other pages can read the storage, or where it fails. The warning on leaving then stands alone. */
function withStorage<T>(access: (storage: Storage) => T): T | undefined {
  try {
    return /^https?:/.test(origin) ? access(localStorage) : undefined;
  } catch {
    return undefined;
  }
}

export const readDraftBackup = (caseId: string): DraftEdits =>
  withStorage((storage) => JSON.parse(storage.getItem(PREFIX + caseId) ?? '') as DraftEdits | null) ?? {};

/** An edit that is `undefined` is taken out of the backup. */
export function backUpDraft(caseId: string, key: string, edit: string | null | undefined): void {
  const edits = { ...readDraftBackup(caseId), [key]: edit };
  withStorage((storage) => storage.setItem(PREFIX + caseId, JSON.stringify(edits)));
}

export const deleteDraftBackup = (caseId: string): void =>
  withStorage((storage) => storage.removeItem(PREFIX + caseId));

export const listBackedUpCases = (): string[] =>
  (withStorage(Object.keys) ?? []).flatMap((name) => (name.startsWith(PREFIX) ? name.slice(PREFIX.length) : []));
