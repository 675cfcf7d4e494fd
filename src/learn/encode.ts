// Imputation and encoding. Both are fitted on training rows alone.
import { mean, mode } from 'd3';
import { gather } from '../table/columns';
import { maxBy, compareText } from '../table/order';
import type { FeatureMatrix } from './data';

/** Numbers, or indexes into `texts`. NaN is a missing value. */
export interface RawColumn {
  values: Float32Array;
  texts?: string[];
}

export const IMPUTATIONS = ['median', 'mean', 'most frequent'] as const;
export type Imputation = (typeof IMPUTATIONS)[number];

/** A category's code is its place plus 1. Code 0 is for any other, and a missing one is the category "". */
export type FeatureEncoding = { fill: number } | { categories: string[] };

const MAX_CATEGORIES = 100;
const MIN_CATEGORY_ROWS = 2;

/** A text's index plus 1, which leaves 0 for a missing value. */
export const shiftCode = (index: number): number => (Number.isNaN(index) ? 0 : index + 1);

export function fitEncoding(
  { values, texts }: RawColumn,
  rows: Uint32Array,
  y: Uint8Array,
  imputation: Imputation,
): FeatureEncoding {
  if (texts) return { categories: listCategories(values, texts, rows, y) };
  const present = gather(values, rows).filter((value) => !Number.isNaN(value));
  if (!present.length) return { fill: 0 };
  if (imputation === 'median') return { fill: present.sort()[present.length >> 1] };
  return { fill: Math.fround(imputation === 'mean' ? (mean(present) ?? 0) : mode(present)) };
}

/** Ordered by their usual class, so that one cut of a tree can take several that behave alike. */
function listCategories(values: Float32Array, texts: string[], rows: Uint32Array, y: Uint8Array): string[] {
  const tallies: { text: string; total: number; classes: number[] }[] = [];
  for (const row of rows) {
    const code = shiftCode(values[row]);
    const tally = (tallies[code] ??= { text: texts[code - 1] ?? '', total: 0, classes: [] });
    tally.total++;
    tally.classes[y[row]] = (tally.classes[y[row]] ?? 0) + 1;
  }
  return tallies
    .filter(({ total }) => total >= MIN_CATEGORY_ROWS)
    .sort((a, b) => b.total - a.total || compareText(a.text, b.text))
    .slice(0, MAX_CATEGORIES)
    .map(({ text, total, classes }) => {
      const usual = maxBy(classes.keys(), (label) => classes[label] ?? 0) ?? 0;
      return { text, rank: usual + classes[usual] / (total + 1) };
    })
    .sort((a, b) => a.rank - b.rank)
    .map(({ text }) => text);
}

export const countCategoryLevels = (encoding: FeatureEncoding): number =>
  'fill' in encoding ? 0 : encoding.categories.length + 1;

export function encodeFeatures(encodings: FeatureEncoding[], columns: RawColumn[], rows: Uint32Array): FeatureMatrix {
  const encoded = encodings.map((encoding, feature) => {
    const { values, texts = [] } = columns[feature];
    const column = gather(values, rows);
    if ('fill' in encoding) {
      for (let i = 0; i < column.length; i++) if (Number.isNaN(column[i])) column[i] = encoding.fill;
    } else {
      const known = new Map(encoding.categories.map((text, i) => [text, i + 1]));
      const codes = ['', ...texts].map((text) => known.get(text) ?? 0);
      for (let i = 0; i < column.length; i++) column[i] = codes[shiftCode(column[i])];
    }
    return column;
  });
  return { rows: rows.length, columns: encoded, levels: encodings.map(countCategoryLevels) };
}
