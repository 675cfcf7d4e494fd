import type { DetectorKind } from '../model/training';
import { automl } from './automl';
import { createClassifierMethod } from './classifier';
import type { Detector } from './detector';
import { drlGan } from './drl-gan';
import type { Method } from './method';
import { sequence } from './sequence';
import { twin } from './twin';

export const METHODS: Record<DetectorKind, Method<Detector>> = {
  automl: createClassifierMethod(automl),
  sequence: createClassifierMethod(sequence),
  'drl-gan': createClassifierMethod(drlGan),
  twin,
};

export const findMethod = ({ learned }: Detector): Method<Detector> => METHODS[learned.kind];

/** What a detector is and how well it did, as sentences. */
export function describeDetector(detector: Detector): string[] {
  const sentences = findMethod(detector).describe(detector);
  if (!detector.training.wasCut) return sentences;
  return [...sentences, 'The budget ran out before all that was planned, so the same seed may give another result.'];
}
