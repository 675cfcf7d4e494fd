// tfjs has a thread of its own, so that it loads and starts while the engine is still reading.
import { grade, rehearse, warmUp, type Grader } from '../engine/grader';

// A failure here shows again, to someone who is listening, when the first matrix is asked for.
let ready = warmUp().catch(() => undefined);

export const compute = {
  grade: (async (input) => (await ready, grade(input))) satisfies Grader,
  rehearse: () => void (ready = ready.then(rehearse).catch(() => undefined)),
};
