import type { classifySignatures } from '../catalog/classify';
import type { KindId } from '../catalog/kinds';
import type { AlertTable } from '../model/alerts';
import type { Device, Inventory } from '../model/inventory';
import type { SuppliedCell, MatrixSettings } from '../model/matrix';
import type { MeasuredProfiles } from '../model/telemetry';
import type { Rule } from '../model/triage';
import type { EvidenceWeights } from './evidence/features';
import type { Reason } from './explain/reason';
import type { Grader } from './matrix/grader';

export interface AlertFile {
  name: string;
  site: string;
  table: AlertTable;
  /** The parts of one live source never repeat each other. */
  feed?: string;
}

/** What stage 1 folds into bursts. */
export interface CaseInputs {
  alerts: AlertFile[];
  /** The series of the site's memory, a row each. They name threats and devices, and are no alerts of the case. */
  remembered?: AlertFile[];
  inventories: Inventory[];
  /** Devices as the analyst edited them. */
  edits: Device[];
  /** The columns of a supplied matrix, which stand in for a missing inventory. */
  matrixDevices: string[];
}

/** Bursts that are known from elsewhere to be hostile. They are never greyed, not even by a rule. */
export interface IndicatorMark {
  bursts: Uint32Array;
  reason: Reason<'indicator'>;
}

/** One of the analyst's rules, with its entry's id and note, and the bursts that it matches. */
export interface AppliedRule {
  id: string;
  note: string;
  rule: Rule;
  bursts: Uint32Array;
}

/** What stages 2 to 6 take beside the bursts. */
export interface AnalysisInputs {
  /** Later cells override earlier ones. */
  given: SuppliedCell[];
  /** What detectors have measured of their threats and of normal devices. */
  measured: MeasuredProfiles[];
  /** The analyst's kind for a signature. */
  corrections: ReadonlyMap<string, KindId>;
  settings: MatrixSettings;
  marks: IndicatorMark[];
}

/** Passed in, so that tfjs can run on another thread, and the evaluation can take any of them away. */
export interface AnalysisTools {
  grade: Grader;
  classify: typeof classifySignatures;
  weights: EvidenceWeights;
}
