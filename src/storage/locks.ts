import { InputError } from '../model/errors';

/** After a reload, the page that went away may hold its locks for a moment longer. */
const LOCK_TIMEOUT_MS = 1500;

export class OpenElsewhere extends InputError {
  override name = 'OpenElsewhere';
}

export type ReleaseLock = () => void;

/** Takes something for this tab until it is released, or the tab goes. */
export function acquireLock(name: string, mode: LockMode = 'exclusive'): Promise<ReleaseLock> {
  // Locks exist only on HTTPS and on this machine.
  if (!('locks' in navigator)) return Promise.resolve(() => undefined);
  return new Promise((resolve, reject) => {
    navigator.locks
      .request(
        `greychain ${name}`,
        { mode, signal: AbortSignal.timeout(LOCK_TIMEOUT_MS) },
        () => new Promise<void>(resolve),
      )
      .catch(() => reject(new OpenElsewhere('it is open in another tab')));
  });
}

/** Two tabs that saved one case over each other would lose work. */
export const lockCase = (id: string): Promise<ReleaseLock> => acquireLock(`case ${id}`);
