// Most lone alerts are false, and isolating a host is not free. So a measure that disrupts needs more than a bare alert.
import type { Analysis } from '../analysis/analyse';
import type { Step } from '../analysis/link/step';
import { isNeverNormal } from '../catalog/traits';
import type { PlannedMeasure } from './containment';

/** An indicator's match, a compromised host's work, or what is never normal, such as named malware. */
export const isKnownHostile = ({ marks }: Analysis, { burst, classification }: Step): boolean =>
  marks.has(burst) || isNeverNormal(classification);

/** For each measure that disrupts and that no step justifies, the examination that comes first. */
export function planExaminationsFirst(
  measures: readonly PlannedMeasure[],
  isJustified: (step: Step) => boolean,
): Map<PlannedMeasure, PlannedMeasure> {
  const examinations = new Map<PlannedMeasure, PlannedMeasure>();
  for (const measure of measures) {
    const { type, steps } = measure;
    if (type !== 'consult' && type !== 'examine' && !steps.some(isJustified))
      examinations.set(measure, { ...measure, type: 'examine', ifConfirmed: type });
  }
  return examinations;
}
