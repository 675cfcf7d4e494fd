// What every kind of detector does. `methods.ts` lists them.
import type { Figures } from '../learn/metrics';
import type { Severity } from '../model/alerts';
import type { Checkpoint } from '../model/task';
import type { TrainingSettings } from '../model/training';
import type { TwinEdit } from '../model/twin';
import type { Classifier, Detector, Learned, ThreatModel } from './detector';
import type { Inputs } from './inputs/table';
import type { Attribution } from './learner';
import type { Pool } from './pool';
import type { Session } from './session';
import type { Twin } from './twin/schema';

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
  /** Does the slow work ahead of time, so that questions are quick. */
  prepare(pool: Pool, checkpoint: Checkpoint): Promise<unknown>;
  judge(rows: Uint32Array, pool: Pool, checkpoint?: Checkpoint): Promise<Verdicts>;
  explain(row: number, pool: Pool): Promise<Explanation>;
}

/** For a device's name or address: whether an attacker held it at a time. */
export type FindHold = (device: string) => (time: number) => boolean;

/** All of a detector but its header. */
type Parts<D> = D extends unknown ? Omit<D, 'format' | 'product' | 'roles' | 'training'> : never;

export type Findings = {
  [K in Learned['kind']]: Pick<Extract<Learned, { kind: K }>, 'kind' | 'findings'>;
}[Learned['kind']];

/** What the page shows of a detector. */
interface Presentation {
  classifier?: Findings & Pick<Classifier, 'confusion'> & Pick<ThreatModel, 'clusters'> & { figures: Figures };
  twin?: Pick<Twin, 'tags' | 'knowledge'>;
}

export interface Method<D extends Detector> {
  /** Its verdicts depend on which devices the case's chains hold, so it runs after the others. */
  usesChains?: boolean;
  train(
    inputs: Inputs,
    settings: TrainingSettings,
    session: Session,
  ): Promise<{ records: number; notes: string[]; parts: Parts<D> }>;
  apply(detector: D, inputs: Inputs, findHold?: FindHold): Applied;
  /** Where an analyst may change it after training. */
  edit?(detector: D, edits: TwinEdit[]): D;
  /** The columns that must be read as they were in training. */
  listColumns(detector: D): { column: string; use: 'number' | 'category' }[];
  describe(detector: D): string[];
  present(detector: D): Presentation;
}
