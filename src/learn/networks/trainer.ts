import * as tf from '@tensorflow/tfjs';
import type { DenseLayer } from '../dense/model';
import { toDenseLayer, listLayerVariables, type TrainableLayer } from './layers';

/** tfjs keeps the rate to itself and its subclasses. */
class Adam extends tf.AdamOptimizer {
  scaleLearningRate(factor: number): void {
    this.learningRate *= factor;
  }
}

/** The state of a network that did best, and its score on the validation records. */
export interface BestLayers {
  layers: DenseLayer[];
  score: number;
}

/** Trains some layers by Adam, remembers their best state, and frees all of it in the end. */
export class Trainer {
  best: BestLayers = { layers: [], score: 0 };
  private readonly adam: Adam;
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
  step(computeLoss: () => tf.Scalar): number {
    const tensor = this.adam.minimize(computeLoss, true, this.variables);
    const loss = tensor?.dataSync()[0] ?? NaN;
    tensor?.dispose();
    return loss;
  }

  scaleLearningRate(factor: number): void {
    this.adam.scaleLearningRate(factor);
  }

  copyLayers(): DenseLayer[] {
    return this.layers.map(toDenseLayer);
  }

  /** Says whether the layers are now the best that they have been. */
  keepIfBest(score: number): boolean {
    const isBest = !this.best.layers.length || score > this.best.score;
    if (isBest) this.best = { layers: this.copyLayers(), score };
    return isBest;
  }

  dispose(): void {
    tf.dispose(this.variables);
    this.adam.dispose();
  }
}
