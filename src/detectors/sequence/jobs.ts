import type { Matrix } from '../../learn/data';
import type { Layer } from '../../learn/dense/model';
import { scaled, type Scaler } from '../../learn/dense/scale';
import { deepLearners } from '../../learn/model';
import type { Architecture } from '../../learn/networks/recurrent-shape';
import type { LabelledWindows, Lesson } from '../../learn/networks/sequences';
import { runFor, type Allowance } from '../budget';
import { withCurves } from '../curves';
import { WINDOW } from './windows';

export interface Network {
  architecture: Architecture;
  scaler: Scaler;
  layers: Layer[];
}

/** Windows before their records are scaled, which makes them several times larger. */
export type RawWindows = Pick<LabelledWindows, 'rows' | 'y' | 'weights'> & { x: Matrix };
type RawLesson = Omit<Lesson, 'train' | 'validation'> & { scaler: Scaler; train: RawWindows; validation?: RawWindows };

export async function teachSequences({ scaler, train, validation, ...lesson }: RawLesson, allowance: Allowance) {
  const [{ fitSequences, backend }, run] = [await deepLearners(), runFor(allowance)];
  const ready = ({ x, ...rest }: RawWindows): LabelledWindows => ({
    ...rest,
    inputs: scaled(scaler, x),
    length: WINDOW,
  });
  const fitted = await withCurves(allowance, (add) =>
    fitSequences(
      { ...lesson, train: ready(train), validation: validation && ready(validation) },
      run,
      ({ loss, validationLoss, macroF1 }) =>
        add({ 'Training loss': loss, 'Validation loss': validationLoss, 'Validation macro-F1': macroF1 }),
    ),
  );
  return { ...fitted, backend, wasCut: run.wasCut };
}

export const runWindows = async ({ architecture, scaler, layers }: Network, x: Matrix, rows: Int32Array) =>
  (await deepLearners()).runSequences(architecture, layers, { inputs: scaled(scaler, x), length: WINDOW, rows });
