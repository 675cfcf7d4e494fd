// tfjs has a thread of its own, so that it loads and starts while the engine is still reading.
import { gradeMatrix, warmUpGrader, warmUpBackend, type Grader } from '../engine/runtime/grader';

// A failure here shows again, to someone who is listening, when the first matrix is asked for.
let ready = warmUpBackend().catch(() => undefined);

export const compute = {
  grade: (async (input) => (await ready, gradeMatrix(input))) satisfies Grader,
  rehearse: () => void (ready = ready.then(warmUpGrader).catch(() => undefined)),
};
