// tfjs has a thread of its own, so that it loads and starts while the engine is still reading.
import { gradeMatrix, warmUpGrader, warmUpBackend } from '../engine/runtime/grader';
import type { Compute } from './api';

// A failure to warm up is ignored here. It happens again, and is reported, when the first matrix is asked for.
let ready = warmUpBackend().catch(() => undefined);

export const compute: Compute = {
  async grade(input) {
    await ready;
    return gradeMatrix(input);
  },
  warmUp() {
    ready = ready.then(warmUpGrader).catch(() => undefined);
  },
};
