/** Each kind of detector, with its usual budget in seconds. */
export const DETECTOR_KINDS = {
  automl: { name: 'AutoML', budget: 120, about: 'Tries fourteen families of model, and keeps the best. Start here.' },
  twin: {
    name: 'Digital twin',
    budget: 120,
    about: 'Learns a process from readings of its normal operation. It needs no labels.',
  },
} as const;
export type DetectorKind = keyof typeof DETECTOR_KINDS;

export const [SHORTEST_BUDGET, LONGEST_BUDGET] = [1, 86_400];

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
  /** A twin's expected anomalies. */
  rules?: { name: string; text: string }[];
}
