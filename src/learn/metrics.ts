import { mean, sum } from 'd3';

/** A row for each true class, and a column for each predicted one. */
export type ConfusionMatrix = number[][];

interface ClassMetrics {
  support: number;
  precision: number;
  recall: number;
  f1: number;
}

export interface ClassifierMetrics {
  accuracy: number;
  macroF1: number;
  macroRecall: number;
  classes: ClassMetrics[];
}

/** `weights` say how many rows each row of a class stands for, where the classes were thinned. */
export function buildConfusionMatrix(
  truth: Uint8Array,
  predicted: Uint8Array,
  classes: number,
  weights?: number[],
): ConfusionMatrix {
  const confusion = Array.from({ length: classes }, () => new Array<number>(classes).fill(0));
  for (let row = 0; row < truth.length; row++) confusion[truth[row]][predicted[row]] += weights?.[truth[row]] ?? 1;
  return confusion;
}

export const sumConfusionMatrices = (parts: ConfusionMatrix[]): ConfusionMatrix =>
  parts[0].map((row, i) => row.map((_, j) => sum(parts, (part) => part[i][j])));

const ratio = (part: number, whole: number): number => (whole ? part / whole : 0);

/** As in scikit-learn, macro-F1 leaves out only a class that is neither present nor predicted. */
export function computeClassifierMetrics(confusion: ConfusionMatrix): ClassifierMetrics {
  const all = confusion.map((row, label) => {
    const hits = row[label];
    const support = sum(row);
    const called = sum(confusion, (other) => other[label]);
    const precision = ratio(hits, called);
    const recall = ratio(hits, support);
    const f1 = ratio(2 * hits, support + called);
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
