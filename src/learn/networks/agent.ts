// A C51 agent. At each record it makes several choices at once, and learns only from the rewards of those that it made.
import * as tf from '@tensorflow/tfjs';
import type { Run } from '../data';
import type { Layer } from '../dense/model';
import { denseRows, type Dense } from '../dense/scale';
import { computed, tensorOf } from '../dense/tensors';
import { randomFrom, type Random } from '../random';
import { Coach } from './coach';
import { layerOf, stack, through } from './parts';
import { ATOMS, bestOf, meansOf, projected } from './returns';

interface Environment {
  states: Dense;
  /** How many actions each choice has. */
  choices: number[];
  /** The next record that the agent meets. */
  draw(random: Random): number;
  reward(state: number, choice: number, action: number): number;
}

const [BATCH, RATE, MEMORY, TARGET_EVERY, CHECK_EVERY, PATIENCE, LEAST_CURIOSITY] = [
  128, 0.002, 30_000, 100, 250, 6, 0.3,
];
/** Noise on each replayed state, so that the agent also knows a record's neighbours. */
const JITTER = 0.4;
const HIDDEN = [96, 64];

/** For each state and action, the chances of each return. */
export const distributionsOf = (layers: Layer[], states: Dense): Float32Array =>
  computed(() =>
    tf.softmax(
      tf.reshape(
        layers.reduce<tf.Tensor>(
          (values, { weights, bias }, i) => tf.add(tf.matMul(i ? tf.relu(values) : values, tensorOf(weights)), bias),
          tensorOf(states),
        ),
        [-1, ATOMS.length],
      ),
    ),
  ).values;

/** `meritOf` is asked now and then with the mean loss. The best layers are kept, and training stops once they stay the best. */
export function fitAgent(
  world: Environment,
  steps: number,
  run: Run,
  meritOf: (layers: Layer[], loss: number) => number,
) {
  const { states, choices } = world;
  const random = randomFrom(run.seed);
  const firsts = choices.map((_, i) => choices.slice(0, i).reduce((sum, count) => sum + count, 0));
  const actions = firsts[choices.length - 1] + choices[choices.length - 1];
  const coach = new Coach(stack([states.width, ...HIDDEN, actions * ATOMS.length], random), RATE);
  const greedy = (means: Float32Array, row: number, choice: number): number =>
    bestOf(means, row * actions + firsts[choice], row * actions + firsts[choice] + choices[choice]);
  const memory: { state: number; next: number; taken: number[] }[] = [];
  let [target, upcoming] = [coach.layers.map(layerOf), new Uint32Array(BATCH).map(() => world.draw(random))];

  function act(step: number): void {
    const curiosity = Math.max(LEAST_CURIOSITY, 1 - (4 * step) / steps);
    const means = meansOf(
      computed(() =>
        tf.softmax(tf.reshape(through(coach.layers, tensorOf(denseRows(states, upcoming))), [-1, ATOMS.length])),
      ).values,
    );
    upcoming = upcoming.map((state, row) => {
      const taken = choices.map((count, choice) =>
        random() < curiosity ? Math.floor(random() * count) : greedy(means, row, choice),
      );
      return (memory[(step * BATCH + row) % MEMORY] = { state, taken, next: world.draw(random) }).next;
    });
  }

  function replay(): number {
    const batch = Array.from({ length: BATCH }, () => memory[Math.floor(random() * memory.length)]);
    const later = distributionsOf(
      target,
      denseRows(
        states,
        Uint32Array.from(batch, ({ next }) => next),
      ),
    );
    const [means, wanted] = [meansOf(later), new Float32Array(later.length)];
    batch.forEach(({ state, taken }, row) =>
      taken.forEach((action, choice) => {
        const place = (chosen: number): number => (row * actions + firsts[choice] + chosen) * ATOMS.length;
        wanted.set(
          projected(later.subarray(place(greedy(means, row, choice))), world.reward(state, choice, action)),
          place(action),
        );
      }),
    );
    return coach.step(() => {
      const seen = denseRows(
        states,
        Uint32Array.from(batch, ({ state }) => state),
      );
      seen.values.forEach((value, at) => (seen.values[at] = value + JITTER * (2 * random() - 1)));
      const outputs = through(coach.layers, tensorOf(seen));
      return tf.div(
        tf.sum(
          tf.mul(
            tf.logSoftmax(tf.reshape(outputs, [-1, ATOMS.length])),
            tf.tensor2d(wanted, [BATCH * actions, ATOMS.length]),
          ),
        ),
        -BATCH * choices.length,
      );
    });
  }

  try {
    const began = performance.now();
    let step = 0;
    for (let stale = 0, losses: number[] = []; stale < PATIENCE;) {
      act(step++);
      losses.push(replay());
      if (step % TARGET_EVERY === 0) target = coach.layers.map(layerOf);
      const isLast = step >= steps || run.isOver();
      if (step % CHECK_EVERY && !isLast) continue;
      const isBest = coach.note(
        meritOf(coach.layers.map(layerOf), losses.reduce((sum, loss) => sum + loss) / losses.length),
      );
      [stale, losses] = [isLast ? PATIENCE : isBest ? 0 : stale + 1, []];
    }
    return {
      layers: coach.best?.layers ?? [],
      merit: coach.best?.merit ?? 0,
      samplesPerSecond: (1000 * BATCH * step) / (performance.now() - began),
    };
  } finally {
    coach.dispose();
  }
}
