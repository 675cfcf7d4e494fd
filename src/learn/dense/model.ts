import type { Dense, Scaler } from './scale';

/** `weights` has a row for each input. */
export interface Layer {
  weights: Dense;
  bias: Float32Array;
}

/** Gaussian bumps around some training rows, which stand in for the whole kernel matrix. */
export interface Kernel {
  centres: Dense;
  gamma: number;
}

/** A linear model has one layer, and a network has rectifiers between several. */
export interface Layered {
  type: 'layers';
  scaler: Scaler;
  kernel?: Kernel;
  layers: Layer[];
}

export interface Neighbours {
  type: 'neighbours';
  scaler: Scaler;
  points: Dense;
  labels: Uint8Array;
  /** What a neighbour of each class weighs. */
  weights: number[];
  k: number;
}
