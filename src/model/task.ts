export interface Progress {
  doing: string;
  /** From 0 to 1, where it is known. */
  done?: number;
}

/** Long work calls this between its steps. It throws once the work has been cancelled. */
export type Checkpoint = (progress: Progress) => Promise<void> | void;

export const noCheckpoint: Checkpoint = () => undefined;

const CANCELLED = 'Cancelled';

export const createCancelledError = (): Error => Object.assign(new Error(CANCELLED), { name: CANCELLED });

/** By its name, since an error loses its class on the way between threads. */
export const isCancelled = (error: unknown): boolean => error instanceof Error && error.name === CANCELLED;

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

/** An action takes several questions in a row, and then the page needs a core to draw the answers. */
const HOLD_MS = 150;
/** A live source is asked about all the time, and background work must still end. */
const LONGEST_HOLD_MS = 300;
const BACKGROUND_TURN_MS = 8;

let heldUntil = 0;

/** Says that the analyst is waiting for an answer. */
export const holdBackgroundWork = (): void => void (heldUntil = performance.now() + HOLD_MS);

/** For work that nobody waits for. It also stands still while the analyst waits for something else. */
export function createBackgroundYielder(): () => Promise<void> | undefined {
  let since = -Infinity;
  async function pause(): Promise<void> {
    const latest = performance.now() + LONGEST_HOLD_MS;
    const getWait = (): number => Math.min(heldUntil, latest) - performance.now();
    do await new Promise((resolve) => setTimeout(resolve, Math.max(0, getWait())));
    while (getWait() > 0);
    since = performance.now();
  }
  return () => (performance.now() - since < BACKGROUND_TURN_MS ? undefined : pause());
}

/** Work that can pause at each `yield`. Its caller decides whether it does. */
export type Pausable<T> = Generator<void, T>;

export function runAtOnce<T>(work: Pausable<T>): T {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
  }
}

/** Lets other events through at the pauses, so that background work keeps no query waiting. */
export async function runInTurns<T>(work: Pausable<T>): Promise<T> {
  const yieldToOthers = createBackgroundYielder();
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
    await yieldToOthers();
  }
}

const INDEXES_PER_TURN = 2 ** 12;

/** Visits each index below `count`, with a pause after every so many. */
export function* visitIndexes(count: number, visit: (index: number) => void): Pausable<void> {
  for (let from = 0; from < count; from += INDEXES_PER_TURN) {
    const to = Math.min(count, from + INDEXES_PER_TURN);
    for (let index = from; index < to; index++) visit(index);
    yield;
  }
}
