import type { DenseMatrix, Scaler } from './scale';

/** `weights` has a row for each input. */
export interface DenseLayer {
  weights: DenseMatrix;
  bias: Float32Array;
}

/** Gaussian functions centred on some training rows, which stand in for the whole kernel matrix. */
export interface RbfKernel {
  centres: DenseMatrix;
  gamma: number;
}

/** A linear model has one layer, and a network has rectifiers between several. */
export interface LayeredModel {
  type: 'layers';
  scaler: Scaler;
  kernel?: RbfKernel;
  layers: DenseLayer[];
}

export interface NeighboursModel {
  type: 'neighbours';
  scaler: Scaler;
  points: DenseMatrix;
  labels: Uint8Array;
  /** What a neighbour of each class weighs. */
  weights: number[];
  k: number;
}
