// What every kind of detector does. `methods.ts` lists them.
import type { ClassifierMetrics } from '../learn/metrics';
import type { Severity } from '../model/alerts';
import type { Checkpoint } from '../model/task';
import type { TrainingSettings } from '../model/training';
import type { TwinEdit } from '../model/twin';
import type { ClassifierDetector, Detector, ClassifierModel, ThreatModel } from './detector';
import type { DetectorInputs } from './inputs/table';
import type { FeatureAttribution } from './learner';
import type { ThreadPool } from './thread-pool';
import type { TrainingSession } from './training-session';
import type { Twin } from './twin/schema';

export interface RaisedAlert {
  threat: string;
  target: string;
  severity: Severity;
}

/** For each record, its class and how sure the detector is of it, from 0 to 1. */
export interface Predictions {
  labels: Uint8Array;
  scores: Float32Array;
  /** Where the detector also chooses a reaction. */
  severities?: Uint8Array;
  /** Where only some of the records raise an alert: those, by their place. */
  alerts?: Map<number, RaisedAlert>;
}

export interface DetectorExplanation extends Omit<FeatureAttribution, 'shares'> {
  label: string;
  score: number;
  /** The features that mattered most. A positive share speaks for the label. */
  reasons: { feature: string; value: string; share: number }[];
}

/** A detector and a table. */
export interface AppliedDetector {
  detector: Detector;
  inputs: DetectorInputs;
  /** Why the detector cannot score the table, if it cannot. */
  missingInputs: string | undefined;
  /** Does the slow work ahead of time, so that questions are quick. */
  prepare(pool: ThreadPool, checkpoint: Checkpoint): Promise<unknown>;
  predict(rows: Uint32Array, pool: ThreadPool, checkpoint?: Checkpoint): Promise<Predictions>;
  explain(row: number, pool: ThreadPool): Promise<DetectorExplanation>;
}

/** For a device's name or address: whether an attacker held it at a time. */
export type FootholdLookup = (device: string) => (time: number) => boolean;

/** All of a detector but its header. */
type DetectorBody<D> = D extends unknown ? Omit<D, 'format' | 'product' | 'roles' | 'training'> : never;

export type TrainingFindings = {
  [K in ClassifierModel['kind']]: Pick<Extract<ClassifierModel, { kind: K }>, 'kind' | 'findings'>;
}[ClassifierModel['kind']];

/** What the page shows of a detector. */
interface DetectorPresentation {
  classifier?: TrainingFindings &
    Pick<ClassifierDetector, 'confusion'> &
    Pick<ThreatModel, 'clusters'> & { figures: ClassifierMetrics };
  twin?: Pick<Twin, 'tags' | 'knowledge'>;
}

export interface DetectorMethod<D extends Detector> {
  /** Its verdicts depend on which devices the case's chains hold, so it runs after the others. */
  usesChains?: boolean;
  train(
    inputs: DetectorInputs,
    settings: TrainingSettings,
    session: TrainingSession,
  ): Promise<{ records: number; notes: string[]; parts: DetectorBody<D> }>;
  apply(detector: D, inputs: DetectorInputs, findFoothold?: FootholdLookup): AppliedDetector;
  /** Where an analyst may change it after training. */
  edit?(detector: D, edits: TwinEdit[]): D;
  /** The columns that must be read as they were in training. */
  listColumns(detector: D): { column: string; use: 'number' | 'category' }[];
  describe(detector: D): string[];
  present(detector: D): DetectorPresentation;
}
