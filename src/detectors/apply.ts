import type { Severity } from '../model/alerts';
import type { Checkpoint } from '../model/task';
import { AppliedClassifier } from './classifier';
import type { Detector } from './detector';
import type { Inputs } from './inputs/table';
import type { Attribution } from './method';
import type { Pool } from './pool';
import { AppliedTwin } from './twin/applied';

export interface Raised {
  threat: string;
  target: string;
  severity: Severity;
}

/** For each record, its class and how sure the detector is of it, from 0 to 1. */
export interface Verdicts {
  labels: Uint8Array;
  scores: Float32Array;
  /** Where the detector also chooses a reaction. */
  severities?: Uint8Array;
  /** Where only some of the records raise an alert: those, by their place. */
  alerts?: Map<number, Raised>;
}

export interface Explanation extends Omit<Attribution, 'shares'> {
  label: string;
  score: number;
  /** The features that mattered most. A positive share speaks for the label. */
  reasons: { feature: string; value: string; share: number }[];
}

/** A detector and a table. */
export interface Applied {
  detector: Detector;
  inputs: Inputs;
  /** Why the detector cannot score the table, if it cannot. */
  lack: string | undefined;
  judge(rows: Uint32Array, pool: Pool, checkpoint?: Checkpoint): Promise<Verdicts>;
  explain(row: number, pool: Pool): Promise<Explanation>;
}

export const applied = (detector: Detector, inputs: Inputs): Applied =>
  'features' in detector ? new AppliedClassifier(detector, inputs) : new AppliedTwin(detector, inputs);
