import type { RawColumn } from '../learn/encode';
import type { Confusion } from '../learn/metrics';
import type { TrainingSettings } from '../model/training';
import type { Checkpoint } from '../model/task';
import type { Feature } from './inputs/features';
import type { Study } from './inputs/study';
import type { Inputs } from './inputs/table';
import type { Pool } from './pool';
import type { Session } from './session';

/** New records, with the values of a detector's features. */
export interface Records {
  inputs: Inputs;
  columns: RawColumn[];
}

export interface Attribution {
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
  splitsWhole?: boolean;
  train(
    study: Study,
    settings: TrainingSettings,
    session: Session,
  ): Promise<{ features: Feature[]; confusion: Confusion; learned: L }>;
  /** A score for each class, row after row. */
  score(
    learned: L,
    classes: number,
    records: Records,
    rows: Uint32Array,
    pool: Pool,
    checkpoint?: Checkpoint,
  ): Promise<{ scores: Float32Array; severities?: Uint8Array }>;
  explain(learned: L, classes: number, records: Records, row: number, label: number, pool: Pool): Promise<Attribution>;
}
