// From a study's rows to data that a learner can take.
import { median, mode } from 'd3';
import { classWeights, countsOf, rowsOf, thinned, type Dataset, type Matrix } from '../learn/data';
import { encode, fitEncoding, type Encoding, type Imputation } from '../learn/encode';
import { randomFrom } from '../learn/random';
import { gather, indexesWhere } from '../table/columns';
import type { Study } from './inputs/study';

/** Some rows, with how many of each class they stand for. */
export interface Sample {
  x: Matrix;
  y: Uint8Array;
  sizes: number[];
}

interface Drawn extends Sample {
  rows: Uint32Array;
  encodings: Encoding[];
}

/** Up to `size` of the rows. An imputation is fitted on them; encodings are those that were fitted on others. */
export function draw(study: Study, from: Uint32Array, size: number, seed: number, how: Imputation | Encoding[]): Drawn {
  const { columns, classes, y } = study;
  const rows = thinned(from, y, classes.length, size, randomFrom(seed, from.length));
  const encodings = typeof how === 'string' ? columns.map((column) => fitEncoding(column, rows, y, how)) : how;
  const sizes = countsOf(gather(y, from), classes.length);
  return { rows, encodings, x: encode(encodings, columns, rows), y: gather(y, rows), sizes };
}

export const narrowed = (study: Study, features: number[]): Study => ({
  ...study,
  features: features.map((feature) => study.features[feature]),
  columns: features.map((feature) => study.columns[feature]),
});

export const datasetOf = ({ x, y, sizes }: Sample, balance: number): Dataset => ({
  x,
  y,
  classes: sizes.length,
  weights: classWeights(y, sizes, balance),
});

/** How many rows each row of a class stands for. */
export const inflationOf = ({ y, sizes }: Omit<Sample, 'x'>): number[] =>
  countsOf(y, sizes.length).map((count, label) => count && sizes[label] / count);

/** A normal record that is ordinary in every feature. */
export function typicalOf({ x, y }: Sample): number[] {
  const normal = indexesWhere(y.length, (row) => y[row] === 0).subarray(0, 5000);
  return rowsOf(x, normal).columns.map(
    (column, feature) => column.length && Math.fround(x.levels[feature] ? mode(column) : (median(column) ?? 0)),
  );
}

/** Without what only the thread that drew it needs. */
export const plain = ({ x, y, sizes }: Sample): Sample => ({ x, y, sizes });
