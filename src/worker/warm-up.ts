// What can be done while the analyst looks for files. One thing at a time, since they would take each other's cores.
import { ensureGrader } from './grader';

/** What every load needs comes first. `throwIfBusy` ends it once real work has come. */
export async function warmUp(throwIfBusy: () => Promise<void>): Promise<void> {
  ensureGrader();
  const { warmUpEngine } = await import('../engine/runtime/warm-up');
  await throwIfBusy();
  await warmUpEngine(throwIfBusy);
  await throwIfBusy();
  ensureGrader().warmUp();
}
