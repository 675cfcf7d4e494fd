// An attack is a forest in which every step takes one of its options. Its log-odds against "all is background" are the
// sum of their weights. Finding the best forest is NP-hard; this finds a good one in a few passes over the options.
import { NONE } from '../../table/columns';
import { ROUNDS } from '../constants';

/** The options of all steps, end to end. A step's predecessors come before it. */
export interface LinkOptions {
  /** Where each step's options begin, and where the last one's end. */
  offsets: ArrayLike<number>;
  /** The step that each option follows, or `NONE` for the start of a chain. */
  predecessors: ArrayLike<number>;
  weights: ArrayLike<number>;
}

export interface Forest {
  /** The option that each step takes, or `NONE` if it is background. */
  taken: Int32Array;
  /** For a step that is background, about what taking it in would add to the sum. */
  margins: Float64Array;
}

/** `allowance` also takes in the trees that fall short by less than so much. */
export function findBestForest({ offsets, predecessors, weights }: LinkOptions, allowance = 0): Forest {
  const count = offsets.length - 1;
  const taken = new Int32Array(count).fill(NONE);
  const choices = new Int32Array(count);
  const margins = new Float64Array(count);
  /** What it would cost to bring a step in, with the steps that lead to it. */
  const costs = new Float64Array(count);
  /** What a step adds, with those of its followers that are worth having. */
  const gains = new Float64Array(count);

  for (let round = 0; round < ROUNDS; round++) {
    for (let step = 0; step < count; step++) {
      margins[step] = -Infinity;
      for (let option = offsets[step]; option < offsets[step + 1]; option++) {
        const value = weights[option] - (predecessors[option] === NONE ? 0 : costs[predecessors[option]]);
        if (option > offsets[step] && value <= margins[step]) continue;
        margins[step] = value;
        choices[step] = option;
      }
      // What the last round took in is paid for, so others may now build on it.
      costs[step] = taken[step] === NONE ? Math.max(0, -margins[step]) : 0;
    }

    gains.fill(0);
    for (let step = count - 1; step >= 0; step--) {
      const before = predecessors[choices[step]];
      margins[step] += gains[step];
      gains[step] += weights[choices[step]];
      if (before !== NONE && gains[step] > 0) gains[before] += gains[step];
    }

    const least = round === ROUNDS - 1 ? -allowance : 0;
    for (let step = 0; step < count; step++) {
      const before = predecessors[choices[step]];
      const isTaken = before === NONE ? gains[step] > least : gains[step] > 0 && taken[before] !== NONE;
      taken[step] = isTaken ? choices[step] : NONE;
    }
  }
  return { taken, margins };
}
