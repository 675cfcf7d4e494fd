// tfjs has a thread of its own, so that it loads and starts while the engine is still reading.
import { gradeForTransfer, warmUpGrader, warmUpBackend } from '../engine/runtime/grader';
import type { Compute } from './api';

// A failure to warm up is ignored here. It happens again, and is reported, when the first matrix is asked for.
let ready = warmUpBackend().catch(() => undefined);
let mayWarmUp = false;

async function warmUpUntilStopped(): Promise<void> {
  const steps = warmUpGrader();
  while (mayWarmUp && !(await steps.next()).done) await new Promise((resolve) => setTimeout(resolve));
  await steps.return(undefined);
}

export const compute: Compute = {
  async grade(input) {
    mayWarmUp = false;
    await ready;
    return gradeForTransfer(input);
  },
  warmUp() {
    mayWarmUp = true;
    ready = ready.then(warmUpUntilStopped).catch(() => undefined);
  },
  stopWarmingUp() {
    mayWarmUp = false;
  },
};
