// Which rows a booster's trees see.
import type { Random } from '../random';

interface Sampler {
  /** How many rounds one draw serves. */
  roundsPerDraw: number;
  /** Sets what each row counts for. A row with 0 is left out. */
  draw: (factors: Float32Array, random: Random, computeErrors: () => Float32Array) => void;
}

const UNIFORM_SHARE = 0.8;
const WORST_SHARE = 0.1;
const OTHERS_SHARE = 0.1;
const MIN_OTHER_ROWS = 4000;
/** The error above which a row is among the worst is estimated from this many. */
const PROBED_ROWS = 1000;

/** Gradient-based one-side sampling (Ke et al., 2017): the worst-fitted rows, and a few that stand for the others. */
function drawByGradient(factors: Float32Array, random: Random, computeErrors: () => Float32Array): void {
  const errors = computeErrors();
  const probes = new Float32Array(PROBED_ROWS).map(() => errors[Math.floor(random() * errors.length)]).sort();
  const cutoff = probes[PROBED_ROWS * (1 - WORST_SHARE)];
  const share = Math.min(1, Math.max(OTHERS_SHARE, MIN_OTHER_ROWS / errors.length));
  for (let row = 0; row < errors.length; row++) {
    if (errors[row] > cutoff) factors[row] = 1;
    else factors[row] = random() < share ? 1 / share : 0;
  }
}

function drawUniformly(factors: Float32Array, random: Random): void {
  for (let row = 0; row < factors.length; row++) factors[row] = random() < UNIFORM_SHARE ? 1 : 0;
}

/** The Bayesian bootstrap: every row, at a random weight. */
function drawBayesianWeights(factors: Float32Array, random: Random): void {
  for (let row = 0; row < factors.length; row++) factors[row] = -Math.log(1 - random());
}

export const SAMPLINGS = {
  none: { roundsPerDraw: 1, draw: (factors) => void factors.fill(1) },
  uniform: { roundsPerDraw: 1, draw: drawUniformly },
  bayesian: { roundsPerDraw: 1, draw: drawBayesianWeights },
  gradient: { roundsPerDraw: 5, draw: drawByGradient },
} satisfies Record<string, Sampler>;

export type Sampling = keyof typeof SAMPLINGS;
