import type { ComputeBackend } from '../../compute/backend';
import type { SuppliedCell } from '../../model/matrix';
import type { MatrixColumn } from './columns';
import type { GraResult } from './grader';

export interface InventoryConflict {
  /** It raises another platform's host alerts, or is routinely spoken to as a controller. */
  code: 'otherPlatform' | 'usedAsController';
  threat: number;
}

/** Where a row's distances come from. A column whose type has no telemetry stands on the normal records of all. */
export interface MeasuredRow {
  features: string[];
  means: number[];
  normals: { type?: string; means: number[] }[];
}

/** Cells are flat, a row for each threat. */
export interface ThreatMatrix extends Omit<GraResult, 'backend'> {
  /** Missing for a matrix with no cells. */
  backend?: ComputeBackend;
  columns: MatrixColumn[];
  columnByDevice: Int32Array;
  levels: Uint8Array;
  /** 1 where the inventory shows that the threat cannot work. */
  futile: Uint8Array;
  /** The devices whose alerts contradict their row of the inventory. The matrix takes nothing from those rows. */
  conflicts: Map<number, InventoryConflict>;
  /** The rows that come from telemetry. */
  measured: Map<number, MeasuredRow>;
  /** The cells that a file or the analyst set. */
  given: Map<number, SuppliedCell>;
}
