// A C51 agent. At each record it makes several choices at once, and learns only from the rewards of those that it made.
import * as tf from '@tensorflow/tfjs';
import { mean, sum } from 'd3';
import type { FitContext } from '../data';
import type { DenseLayer } from '../dense/model';
import { selectDenseRows, type DenseMatrix } from '../dense/scale';
import { applyDenseLayers, computeDense, toTensor } from '../dense/tensors';
import { createRandom, type Random } from '../random';
import { Trainer } from './trainer';
import { createLayerStack, forwardPass } from './layers';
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
/** In steps: how often the target network is renewed, and how often the agent is evaluated. */
const TARGET_EVERY = 100;
const CHECK_EVERY = 250;
/** Training stops after this many evaluations that bring nothing. */
const PATIENCE = 6;
/** The least share of its actions that are random. */
const MIN_EPSILON = 0.3;
/** Noise on each replayed state, so that the agent also knows a record's neighbours. */
const JITTER = 0.4;
const HIDDEN = [96, 64];

interface Transition {
  state: number;
  /** The action of each choice. */
  taken: number[];
  next: number;
}

/** A row for each state and action. */
const splitByAction = (outputs: tf.Tensor): tf.Tensor => tf.reshape(outputs, [-1, ATOMS.length]);

/** For each state and action, the chances of each return. */
export const predictReturnDistributions = (layers: DenseLayer[], states: DenseMatrix): Float32Array =>
  computeDense(() => tf.softmax(splitByAction(applyDenseLayers(layers, toTensor(states))))).values;

class Agent {
  readonly trainer: Trainer;
  private readonly actionCount: number;
  private readonly replayBuffer: Transition[] = [];
  private transitionCount = 0;
  private targetLayers: DenseLayer[];
  private currentStates: Uint32Array;

  constructor(
    private readonly environment: Environment,
    private readonly random: Random,
  ) {
    this.actionCount = sum(environment.choices);
    const sizes = [environment.states.width, ...HIDDEN, this.actionCount * ATOMS.length];
    this.trainer = new Trainer(createLayerStack(sizes, random), RATE);
    this.targetLayers = this.trainer.copyLayers();
    this.currentStates = new Uint32Array(BATCH).map(() => environment.draw(random));
  }

  renewTarget(): void {
    this.targetLayers = this.trainer.copyLayers();
  }

  /** Meets a batch of records, and remembers what it did. A share `epsilon` of its actions are random. */
  act(epsilon: number): void {
    const { environment, random } = this;
    const inputs = selectDenseRows(environment.states, this.currentStates);
    const distributions = computeDense(() =>
      tf.softmax(splitByAction(forwardPass(this.trainer.layers, toTensor(inputs)))),
    );
    const means = computeMeanReturns(distributions.values);
    this.currentStates = this.currentStates.map((state, row) => {
      const taken = environment.choices.map((count, choice) =>
        random() < epsilon ? Math.floor(random() * count) : this.pickGreedyAction(means, row, choice),
      );
      const next = environment.draw(random);
      this.replayBuffer[this.transitionCount++ % REPLAY_BUFFER_SIZE] = { state, taken, next };
      return next;
    });
  }

  /** Learns from a batch of what it remembers, and gives the loss. */
  replay(): number {
    const { environment, random, replayBuffer } = this;
    const batch = Array.from({ length: BATCH }, () => replayBuffer[Math.floor(random() * replayBuffer.length)]);
    const targets = this.computeTargets(batch);
    const inputs = selectDenseRows(
      environment.states,
      Uint32Array.from(batch, ({ state }) => state),
    );
    const jittered = { ...inputs, values: inputs.values.map((value) => value + JITTER * (2 * random() - 1)) };
    return this.trainer.step(() => {
      const logChances = tf.logSoftmax(splitByAction(forwardPass(this.trainer.layers, toTensor(jittered))));
      const logLikelihood = tf.sum(tf.mul(logChances, splitByAction(tf.tensor1d(targets))));
      return tf.div(logLikelihood, -BATCH * environment.choices.length);
    });
  }

  /** The distribution that each action taken should have. The others are all 0, so nothing is learned about them. */
  private computeTargets(batch: Transition[]): Float32Array {
    const { environment } = this;
    const nextStates = selectDenseRows(
      environment.states,
      Uint32Array.from(batch, ({ next }) => next),
    );
    const nextDistributions = predictReturnDistributions(this.targetLayers, nextStates);
    const nextMeans = computeMeanReturns(nextDistributions);
    const targets = new Float32Array(nextDistributions.length);
    batch.forEach(({ state, taken }, row) =>
      taken.forEach((action, choice) => {
        const first = this.findFirstAction(row, choice);
        const best = first + this.pickGreedyAction(nextMeans, row, choice);
        const reward = environment.reward(state, choice, action);
        targets.set(
          projectBellmanUpdate(nextDistributions.subarray(best * ATOMS.length), reward),
          (first + action) * ATOMS.length,
        );
      }),
    );
    return targets;
  }

  /** Where a choice's actions start, among those of a whole batch. */
  private findFirstAction(row: number, choice: number): number {
    return row * this.actionCount + sum(this.environment.choices.slice(0, choice));
  }

  private pickGreedyAction(means: Float32Array, row: number, choice: number): number {
    const first = this.findFirstAction(row, choice);
    return findBestAction(means, first, first + this.environment.choices[choice]);
  }
}

/** `evaluate` is asked now and then, with the mean loss. The layers that it scores highest are kept. */
export function fitAgent(
  environment: Environment,
  steps: number,
  run: FitContext,
  evaluate: (layers: DenseLayer[], loss: number) => number,
) {
  const agent = new Agent(environment, createRandom(run.seed));
  const { trainer } = agent;
  const startTime = performance.now();
  const losses: number[] = [];
  let step = 0;
  let evaluationsSinceBest = 0;
  try {
    while (evaluationsSinceBest < PATIENCE) {
      agent.act(Math.max(MIN_EPSILON, 1 - (4 * step) / steps));
      losses.push(agent.replay());
      step++;
      if (step % TARGET_EVERY === 0) agent.renewTarget();
      const isLast = step >= steps || run.isOver();
      if (step % CHECK_EVERY !== 0 && !isLast) continue;
      const score = evaluate(trainer.copyLayers(), mean(losses.splice(0)) ?? NaN);
      evaluationsSinceBest = trainer.keepIfBest(score) ? 0 : evaluationsSinceBest + 1;
      if (isLast) break;
    }
    return { ...trainer.best, samplesPerSecond: (1000 * BATCH * step) / (performance.now() - startTime) };
  } finally {
    trainer.dispose();
  }
}
