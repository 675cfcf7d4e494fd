export interface Progress {
  doing: string;
  /** From 0 to 1, where it is known. */
  done?: number;
}

/** Long work calls this between its steps. It throws once the work has been cancelled. */
export type Checkpoint = (progress: Progress) => Promise<void> | void;

export const noCheckpoint: Checkpoint = () => undefined;

export const createCancelledError = (): Error => Object.assign(new Error('Cancelled'), { name: 'Cancelled' });

/** Runs a change to a case when no other is under way. */
export type Scheduler = (change: () => Promise<void>) => Promise<void>;

export const runImmediately: Scheduler = (change) => change();

/** For background work in a loop: yields to other events whenever it has run for a while. */
export function createYielder(intervalMs = 15): () => Promise<void> | undefined {
  let since = performance.now();
  return () => {
    if (performance.now() - since < intervalMs) return undefined;
    return new Promise<void>((resolve) => setTimeout(resolve)).then(() => void (since = performance.now()));
  };
}
