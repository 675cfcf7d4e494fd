import type { FitContext } from '../learn/data';

/** What a job needs to know of its training run. `until` is by `Date.now()`, which all threads share. */
export interface JobBudget {
  seed: number;
  until: number;
  /** The broadcast channel on which it may send its curves. */
  channel?: string;
}

/** A run that remembers whether the clock stopped it. */
export function createFitContext({ seed, until }: JobBudget): FitContext & { wasCut: boolean } {
  const run = {
    seed,
    wasCut: false,
    isOver(): boolean {
      run.wasCut ||= Date.now() > until;
      return run.wasCut;
    },
  };
  return run;
}
