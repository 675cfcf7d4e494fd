// A C51 agent. At each record it makes several choices at once, and learns only from the rewards of those that it made.
import * as tf from '@tensorflow/tfjs';
import type { FitContext } from '../data';
import type { DenseLayer } from '../dense/model';
import { selectDenseRows, type DenseMatrix } from '../dense/scale';
import { computeDense, toTensor } from '../dense/tensors';
import { createRandom, type Random } from '../random';
import { Trainer } from './trainer';
import { toDenseLayer, createLayerStack, forwardPass } from './layers';
import { ATOMS, findBestAction, computeMeanReturns, projectBellmanUpdate } from './returns';

interface Environment {
  states: DenseMatrix;
  /** How many actions each choice has. */
  choices: number[];
  /** The next record that the agent meets. */
  draw(random: Random): number;
  reward(state: number, choice: number, action: number): number;
}

const BATCH = 128;
const RATE = 0.002;
const REPLAY_BUFFER_SIZE = 30_000;
const TARGET_EVERY = 100;
const CHECK_EVERY = 250;
const PATIENCE = 6;
const MIN_EPSILON = 0.3;
/** Noise on each replayed state, so that the agent also knows a record's neighbours. */
const JITTER = 0.4;
const HIDDEN = [96, 64];

/** For each state and action, the chances of each return. */
export const predictReturnDistributions = (layers: DenseLayer[], states: DenseMatrix): Float32Array =>
  computeDense(() =>
    tf.softmax(
      tf.reshape(
        layers.reduce<tf.Tensor>(
          (values, { weights, bias }, i) => tf.add(tf.matMul(i ? tf.relu(values) : values, toTensor(weights)), bias),
          toTensor(states),
        ),
        [-1, ATOMS.length],
      ),
    ),
  ).values;

/** `scoreResult` is asked now and then with the mean loss. The best layers are kept, and training stops once they stay the best. */
export function fitAgent(
  environment: Environment,
  steps: number,
  run: FitContext,
  evaluate: (layers: DenseLayer[], loss: number) => number,
) {
  const { states, choices } = environment;
  const random = createRandom(run.seed);
  const firsts = choices.map((_, i) => choices.slice(0, i).reduce((sum, count) => sum + count, 0));
  const actions = firsts[choices.length - 1] + choices[choices.length - 1];
  const trainer = new Trainer(createLayerStack([states.width, ...HIDDEN, actions * ATOMS.length], random), RATE);
  const pickGreedyAction = (means: Float32Array, row: number, choice: number): number =>
    findBestAction(means, row * actions + firsts[choice], row * actions + firsts[choice] + choices[choice]);
  const replayBuffer: { state: number; next: number; taken: number[] }[] = [];
  let target = trainer.layers.map(toDenseLayer);
  let upcoming = new Uint32Array(BATCH).map(() => environment.draw(random));

  function act(step: number): void {
    const epsilon = Math.max(MIN_EPSILON, 1 - (4 * step) / steps);
    const means = computeMeanReturns(
      computeDense(() =>
        tf.softmax(
          tf.reshape(forwardPass(trainer.layers, toTensor(selectDenseRows(states, upcoming))), [-1, ATOMS.length]),
        ),
      ).values,
    );
    upcoming = upcoming.map((state, row) => {
      const taken = choices.map((count, choice) =>
        random() < epsilon ? Math.floor(random() * count) : pickGreedyAction(means, row, choice),
      );
      return (replayBuffer[(step * BATCH + row) % REPLAY_BUFFER_SIZE] = {
        state,
        taken,
        next: environment.draw(random),
      }).next;
    });
  }

  function replay(): number {
    const batch = Array.from({ length: BATCH }, () => replayBuffer[Math.floor(random() * replayBuffer.length)]);
    const later = predictReturnDistributions(
      target,
      selectDenseRows(
        states,
        Uint32Array.from(batch, ({ next }) => next),
      ),
    );
    const means = computeMeanReturns(later);
    const wanted = new Float32Array(later.length);
    batch.forEach(({ state, taken }, row) =>
      taken.forEach((action, choice) => {
        const place = (chosen: number): number => (row * actions + firsts[choice] + chosen) * ATOMS.length;
        wanted.set(
          projectBellmanUpdate(
            later.subarray(place(pickGreedyAction(means, row, choice))),
            environment.reward(state, choice, action),
          ),
          place(action),
        );
      }),
    );
    return trainer.step(() => {
      const seen = selectDenseRows(
        states,
        Uint32Array.from(batch, ({ state }) => state),
      );
      seen.values.forEach((value, at) => (seen.values[at] = value + JITTER * (2 * random() - 1)));
      const outputs = forwardPass(trainer.layers, toTensor(seen));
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
      if (step % TARGET_EVERY === 0) target = trainer.layers.map(toDenseLayer);
      const isLast = step >= steps || run.isOver();
      if (step % CHECK_EVERY && !isLast) continue;
      const isBest = trainer.keepIfBest(
        evaluate(trainer.layers.map(toDenseLayer), losses.reduce((sum, loss) => sum + loss) / losses.length),
      );
      [stale, losses] = [isLast ? PATIENCE : isBest ? 0 : stale + 1, []];
    }
    return {
      layers: trainer.best?.layers ?? [],
      merit: trainer.best?.merit ?? 0,
      samplesPerSecond: (1000 * BATCH * step) / (performance.now() - began),
    };
  } finally {
    trainer.dispose();
  }
}
