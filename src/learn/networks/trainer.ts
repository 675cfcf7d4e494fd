import * as tf from '@tensorflow/tfjs';
import type { DenseLayer } from '../dense/model';
import { toDenseLayer, listLayerVariables, type TrainableLayer } from './layers';

class Adam extends tf.AdamOptimizer {
  scaleLearningRate(by: number): void {
    this.learningRate *= by;
  }
}

/** Trains some layers by Adam, remembers their best state, and frees all of it in the end. */
export class Trainer {
  best?: { layers: DenseLayer[]; merit: number };
  readonly adam: Adam;
  private readonly variables: tf.Variable[];

  constructor(
    readonly layers: TrainableLayer[],
    rate: number,
    momentum = 0.9,
  ) {
    this.variables = listLayerVariables(layers);
    this.adam = new Adam(rate, momentum, 0.999);
  }

  /** Gives the loss before the step. */
  step(loss: () => tf.Scalar): number {
    const value = this.adam.minimize(loss, true, this.variables);
    const [number] = value?.dataSync() ?? [NaN];
    value?.dispose();
    return number;
  }

  /** Says whether the layers are now the best that they have been. */
  keepIfBest(merit: number): boolean {
    const isBest = !this.best || merit > this.best.merit;
    if (isBest) this.best = { layers: this.layers.map(toDenseLayer), merit };
    return isBest;
  }

  dispose(): void {
    tf.dispose(this.variables);
    this.adam.dispose();
  }
}
