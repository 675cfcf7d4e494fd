import type { TwinRule } from './twin';

/** Each kind of detector, with its usual budget in seconds, and its variants with the usual one first. */
export const DETECTOR_KINDS = {
  automl: {
    name: 'AutoML',
    budget: 120,
    about: 'Tries fourteen families of model, and keeps the best. Start here.',
    needsLabels: true,
    variants: [],
  },
  sequence: {
    name: 'CNN-GRU with attention',
    budget: 300,
    about: 'Judges each record with the seven before it between the same devices.',
    needsLabels: true,
    variants: ['cnn-gru', 'lstm', 'cnn'],
  },
  'drl-gan': {
    name: 'Distributional agent',
    budget: 300,
    about: 'Learns by reward, and also chooses a reaction from low to critical.',
    needsLabels: true,
    variants: ['gan', 'oversampling', 'alone'],
  },
  twin: {
    name: 'Digital twin',
    budget: 120,
    about: 'Learns a process from readings of its normal operation. It needs no labels.',
    needsLabels: false,
    variants: [],
  },
} as const;
export type DetectorKind = keyof typeof DETECTOR_KINDS;

export const MIN_BUDGET_SECONDS = 1;
export const MAX_BUDGET_SECONDS = 86_400;

export interface TrainingSettings {
  kind: DetectorKind;
  /** In seconds. */
  budget: number;
  seed: number;
  /** The label of the records that are no attack. */
  normal?: string;
  /** Learns only whether a record is an attack. */
  binary?: boolean;
  /** The share of the Shapley importance that a feature needs, or the mean of all features' shares. */
  threshold?: number | 'mean';
  variant?: string;
  /** Limits AutoML to these families. */
  families?: string[];
  /** A twin's expected anomalies. */
  rules?: TwinRule[];
}
