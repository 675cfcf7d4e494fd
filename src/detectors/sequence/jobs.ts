import type { FeatureMatrix } from '../../learn/data';
import type { DenseLayer } from '../../learn/dense/model';
import { applyScaler, type Scaler } from '../../learn/dense/scale';
import { loadDeepLearners } from '../../learn/model';
import type { Architecture } from '../../learn/networks/recurrent-shape';
import type { LabelledWindows, SequenceTrainingPlan } from '../../learn/networks/sequences';
import { createFitContext, type JobBudget } from '../budget';
import { recordCurves } from '../curves';
import { SEQUENCE_LENGTH } from './windows';

export interface SequenceNetwork {
  architecture: Architecture;
  scaler: Scaler;
  layers: DenseLayer[];
}

/** Windows before their records are scaled, which makes them several times larger. */
export type RawWindows = Pick<LabelledWindows, 'rows' | 'y' | 'weights'> & { x: FeatureMatrix };
type RawTrainingPlan = Omit<SequenceTrainingPlan, 'train' | 'validation'> & {
  scaler: Scaler;
  train: RawWindows;
  validation?: RawWindows;
};

export async function trainSequences({ scaler, train, validation, ...plan }: RawTrainingPlan, jobBudget: JobBudget) {
  const { fitSequences, backend } = await loadDeepLearners();
  const run = createFitContext(jobBudget);
  const scaleWindows = ({ x, ...rest }: RawWindows): LabelledWindows => ({
    ...rest,
    inputs: applyScaler(scaler, x),
    length: SEQUENCE_LENGTH,
  });
  const fitted = await recordCurves(jobBudget, (addPoints) =>
    fitSequences(
      { ...plan, train: scaleWindows(train), validation: validation && scaleWindows(validation) },
      run,
      ({ loss, validationLoss, macroF1 }) =>
        addPoints({ 'Training loss': loss, 'Validation loss': validationLoss, 'Validation macro-F1': macroF1 }),
    ),
  );
  return { ...fitted, backend, wasCut: run.wasCut };
}

export const runWindows = async (
  { architecture, scaler, layers }: SequenceNetwork,
  x: FeatureMatrix,
  rows: Int32Array,
) =>
  (await loadDeepLearners()).runSequences(architecture, layers, {
    inputs: applyScaler(scaler, x),
    length: SEQUENCE_LENGTH,
    rows,
  });
