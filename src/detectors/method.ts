// What every kind of detector does. `methods.ts` lists them.
import type { ZodType } from 'zod';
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
import type { ProcessMonitor } from './twin/monitor';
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
  /** Where the table is a process over time: its episodes and curves. */
  monitor?(pool: ThreadPool): Promise<ProcessMonitor>;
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

/** How an analyst changes a detector after training. */
export interface DetectorEditor<D extends Detector> {
  /** The part of it that edits change, with what they refer to. */
  getEditablePart(detector: D): unknown;
  /** Throws if the edit would leave it unusable or unclear. */
  check(detector: D, edit: TwinEdit): void;
  apply(detector: D, edits: TwinEdit[]): D;
  describe(edit: TwinEdit): string;
}

export interface DetectorMethod<D extends Detector> {
  /** What its file must look like. */
  schema: ZodType<D>;
  /** Its labels depend on the footholds in the case's chains, so it runs after the others. */
  usesChains?: boolean;
  train(
    inputs: DetectorInputs,
    settings: TrainingSettings,
    session: TrainingSession,
  ): Promise<{ records: number; notes: string[]; body: DetectorBody<D> }>;
  apply(detector: D, inputs: DetectorInputs, findFoothold?: FootholdLookup): AppliedDetector;
  editor?: DetectorEditor<D>;
  /** The columns that must be read as they were in training. */
  listColumns(detector: D): { column: string; use: 'number' | 'category' }[];
  describe(detector: D): string[];
  present(detector: D): DetectorPresentation;
}
