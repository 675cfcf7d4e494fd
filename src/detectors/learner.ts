import type { RawColumn } from '../learn/encode';
import type { ConfusionMatrix } from '../learn/metrics';
import type { TrainingSettings } from '../model/training';
import type { Checkpoint } from '../model/task';
import type { DetectorFeature } from './inputs/features';
import type { TrainingSet } from './inputs/training-set';
import type { DetectorInputs } from './inputs/table';
import type { ThreadPool } from './thread-pool';
import type { TrainingSession } from './training-session';

/** New records, with the values of a detector's features. */
export interface FeatureRecords {
  inputs: DetectorInputs;
  columns: RawColumn[];
}

export interface FeatureAttribution {
  /** What each feature adds to the case for the label. */
  shares: number[];
  /** How that was measured. */
  measure: string;
  /** The weight that each row of the window had, oldest first. A blank has the row -1. */
  attention?: { row: number; weight: number }[];
  /** The chances of each return, for giving the label and for calling the record normal. */
  returns?: { atoms: number[]; chosen: number[]; normal: number[] };
}

/** One way to learn from labelled records. `L` is what it learns. */
export interface Learner<L> {
  /** It needs unbroken stretches of time, so all classes are split at the same moments. */
  needsUnbrokenTime?: boolean;
  train(
    trainingSet: TrainingSet,
    settings: TrainingSettings,
    session: TrainingSession,
  ): Promise<{ features: DetectorFeature[]; confusion: ConfusionMatrix; learned: L }>;
  /** What kind of model it is, as the subject of a sentence. */
  formatName(learned: L): string;
  /** A score for each class, row after row. */
  score(
    learned: L,
    classes: number,
    records: FeatureRecords,
    rows: Uint32Array,
    pool: ThreadPool,
    checkpoint?: Checkpoint,
  ): Promise<{ scores: Float32Array; severities?: Uint8Array }>;
  explain(
    learned: L,
    classes: number,
    records: FeatureRecords,
    row: number,
    label: number,
    pool: ThreadPool,
  ): Promise<FeatureAttribution>;
}
