import type { DetectorKind } from '../model/training';
import { automl } from './automl';
import { createClassifierMethod } from './classifier';
import type { Detector } from './detector';
import { drlGan } from './drl-gan';
import type { DetectorMethod } from './method';
import { sequenceLearner } from './sequence';
import { twinMethod } from './twin';

export const DETECTOR_METHODS: Record<DetectorKind, DetectorMethod<Detector>> = {
  automl: createClassifierMethod(automl),
  sequence: createClassifierMethod(sequenceLearner),
  'drl-gan': createClassifierMethod(drlGan),
  twin: twinMethod,
};

export const findDetectorMethod = ({ learned }: Detector): DetectorMethod<Detector> => DETECTOR_METHODS[learned.kind];

/** What a detector is and how well it did, as sentences. */
export function describeDetector(detector: Detector): string[] {
  const sentences = findDetectorMethod(detector).describe(detector);
  if (!detector.training.wasCut) return sentences;
  return [...sentences, 'The budget ran out before all that was planned, so the same seed may give another result.'];
}
