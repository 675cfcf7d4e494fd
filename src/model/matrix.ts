/** A level's number is its place here. */
export const LEVELS = ['Low', 'Medium', 'High'] as const;
export type Level = (typeof LEVELS)[number];
export const LOW = 0;
export const MEDIUM = 1;
export const HIGH = 2;

/** One cell of a Table 2, from a file or from the analyst. `device` is a name, an address or a device type. */
export interface SuppliedCell {
  threat: string;
  device: string;
  level: Level;
  /** Present when the file held numbers in place of levels. */
  grade?: number;
}

export interface MatrixSettings {
  /** The resolution factor of Eq. 7: the smaller, the more contrast between grades. */
  rho: number;
  /** Whether the reference vector is the matrix's maximum or each device's. */
  reference: 'overall' | 'device';
}

export const DEFAULT_MATRIX_SETTINGS: MatrixSettings = { rho: 0.5, reference: 'overall' };

/** Levels are cut on Eq. 5's value, since one outlier squeezes all other grades towards 1/3. */
export function toMatrixLevel(normalised: number): number {
  if (normalised >= 1.2) return HIGH;
  return normalised <= 0.8 ? LOW : MEDIUM;
}
