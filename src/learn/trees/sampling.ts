// Which rows a booster's trees see.
import type { Random } from '../random';

interface Sampler {
  /** How many rounds one draw serves. */
  lasts: number;
  /** Sets what each row counts for. A row with 0 is left out. */
  draw: (factors: Float32Array, random: Random, errors: () => Float32Array) => void;
}

const UNIFORM_SHARE = 0.8;
const WORST_SHARE = 0.1;
const OTHERS_SHARE = 0.1;
const MIN_OTHER_ROWS = 4000;

export const SAMPLINGS = {
  none: { lasts: 1, draw: (factors) => void factors.fill(1) },
  uniform: {
    lasts: 1,
    draw: (factors, random) => factors.set(factors.map(() => (random() < UNIFORM_SHARE ? 1 : 0))),
  },
  /** The Bayesian bootstrap: every row, at a random weight. */
  bayesian: { lasts: 1, draw: (factors, random) => factors.set(factors.map(() => -Math.log(1 - random()))) },
  /** Gradient-based one-side sampling (Ke et al., 2017): the worst-fitted rows, and a few that stand for the others. */
  gradient: {
    lasts: 5,
    draw: (factors, random, computeErrors) => {
      const errors = computeErrors();
      const probes = new Float32Array(1000).map(() => errors[Math.floor(random() * errors.length)]).sort();
      const cutoff = probes[probes.length * (1 - WORST_SHARE)];
      const share = Math.min(1, Math.max(OTHERS_SHARE, MIN_OTHER_ROWS / errors.length));
      factors.set(errors.map((error) => (error > cutoff ? 1 : random() < share ? 1 / share : 0)));
    },
  },
} satisfies Record<string, Sampler>;

export type Sampling = keyof typeof SAMPLINGS;
