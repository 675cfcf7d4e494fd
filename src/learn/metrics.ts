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

const divideOrZero = (part: number, whole: number): number => (whole ? part / whole : 0);

/** As in scikit-learn, macro-F1 leaves out only a class that is neither present nor predicted. */
export function computeClassifierMetrics(confusion: ConfusionMatrix): ClassifierMetrics {
  const perClass = confusion.map((row, label) => {
    const hits = row[label];
    const support = sum(row);
    const predictedCount = sum(confusion, (other) => other[label]);
    const precision = divideOrZero(hits, predictedCount);
    const recall = divideOrZero(hits, support);
    const f1 = divideOrZero(2 * hits, support + predictedCount);
    return { hits, predictedCount, support, precision, recall, f1 };
  });
  return {
    accuracy: divideOrZero(
      sum(perClass, ({ hits }) => hits),
      sum(perClass, ({ support }) => support),
    ),
    macroF1: mean(perClass, ({ support, predictedCount, f1 }) => (support || predictedCount ? f1 : undefined)) ?? 0,
    macroRecall: mean(perClass, ({ support, recall }) => (support ? recall : undefined)) ?? 0,
    classes: perClass.map(({ support, precision, recall, f1 }) => ({ support, precision, recall, f1 })),
  };
}

/** What models are compared by. A missed case costs more than a false alarm, so recall counts beside F1. */
export const computeSelectionScore = ({
  macroF1,
  macroRecall,
}: Pick<ClassifierMetrics, 'macroF1' | 'macroRecall'>): number => (macroF1 + macroRecall) / 2;
