import { mean, sum } from 'd3';

/** A row for each true class, and a column for each predicted one. */
export type Confusion = number[][];

interface ClassFigures {
  support: number;
  precision: number;
  recall: number;
  f1: number;
}

export interface Figures {
  accuracy: number;
  macroF1: number;
  macroRecall: number;
  classes: ClassFigures[];
}

/** `weights` say how many rows each row of a class stands for, where the classes were thinned. */
export function confusionOf(truth: Uint8Array, predicted: Uint8Array, classes: number, weights?: number[]): Confusion {
  const confusion = Array.from({ length: classes }, () => new Array<number>(classes).fill(0));
  for (let row = 0; row < truth.length; row++) confusion[truth[row]][predicted[row]] += weights?.[truth[row]] ?? 1;
  return confusion;
}

export const pooled = (parts: Confusion[]): Confusion =>
  parts[0].map((row, i) => row.map((_, j) => sum(parts, (part) => part[i][j])));

const ratio = (part: number, whole: number): number => (whole ? part / whole : 0);

/** As in scikit-learn, macro-F1 leaves out only a class that is neither present nor predicted. */
export function figuresOf(confusion: Confusion): Figures {
  const all = confusion.map((row, label) => {
    const [hits, support, called] = [row[label], sum(row), sum(confusion, (other) => other[label])];
    const [precision, recall, f1] = [ratio(hits, called), ratio(hits, support), ratio(2 * hits, support + called)];
    return { hits, called, support, precision, recall, f1 };
  });
  return {
    accuracy: ratio(
      sum(all, ({ hits }) => hits),
      sum(all, ({ support }) => support),
    ),
    macroF1: mean(all, ({ support, called, f1 }) => (support || called ? f1 : undefined)) ?? 0,
    macroRecall: mean(all, ({ support, recall }) => (support ? recall : undefined)) ?? 0,
    classes: all.map(({ support, precision, recall, f1 }) => ({ support, precision, recall, f1 })),
  };
}
