// What a stored model must look like. A file may be damaged or made by an attacker, so every index is checked.
import { z } from 'zod';
import { getOrCreate } from '../table/groups';
import type { DenseLayer, LayeredModel, NeighboursModel } from './dense/model';
import { listSourceFeatures, type DenseMatrix, type Scaler } from './dense/scale';
import type { FeatureEncoding } from './encode';
import type { TrainedModel } from './model';
import { MAX_BINS } from './trees/bins';
import type { TreeEnsemble } from './trees/ensemble';
import { MAX_TREE_DEPTH, type FlatTree } from './trees/tree';

export const numbersSchema = z.array(z.number());
const count = z.int().nonnegative();
const floats = z.custom<Float32Array>((value) => value instanceof Float32Array && value.every(Number.isFinite));
const integers = z.custom<Int32Array>((value) => value instanceof Int32Array);

export const encodingSchema = z.union([
  z.object({ fill: z.number() }),
  z.object({ categories: z.array(z.string()).max(1000) }),
]) satisfies z.ZodType<FeatureEncoding>;

export const denseSchema = z
  .object({ rows: count, width: count, values: floats })
  .refine(({ rows, width, values }) => rows * width === values.length && rows > 0) satisfies z.ZodType<DenseMatrix>;
export const layerSchema = z
  .object({ weights: denseSchema, bias: floats })
  .refine(({ weights, bias }) => bias.length === weights.width) satisfies z.ZodType<DenseLayer>;
export const scalerSchema = z
  .object({
    centre: numbersSchema,
    spread: z.array(z.number().positive()),
    levels: z.array(count.max(1001)),
    quantiles: z.array(numbersSchema).optional(),
  })
  .refine(
    ({ centre, spread, levels }) => centre.length === levels.length && spread.length === levels.length,
  ) satisfies z.ZodType<Scaler>;

export const treeSchema = z.object({
  output: count,
  feature: integers,
  threshold: floats,
  child: integers,
  cover: floats,
  values: floats,
});

export const modelSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('trees'),
    link: z.enum(['mean', 'softmax']),
    base: numbersSchema,
    width: count.positive(),
    trees: z.array(treeSchema).min(1),
    recode: z.array(numbersSchema.nullable()).optional(),
  }),
  z.object({
    type: z.literal('layers'),
    scaler: scalerSchema,
    layers: z.array(layerSchema).min(1),
    kernel: z.object({ centres: denseSchema, gamma: z.number().positive() }).optional(),
  }),
  z.object({
    type: z.literal('neighbours'),
    scaler: scalerSchema,
    points: denseSchema,
    weights: numbersSchema,
    k: count.min(1).max(100),
    labels: z.custom<Uint8Array>((value) => value instanceof Uint8Array),
  }),
]) satisfies z.ZodType<TrainedModel>;

/** Says whether a model takes features with these levels, and gives this many classes. */
export function hasModelShape(model: TrainedModel, levels: number[], classes: number): boolean {
  if (model.type === 'trees') return hasEnsembleShape(model, levels, classes);
  return String(model.scaler.levels) === String(levels) && hasDenseShape(model, classes);
}

/** The width of what the layers give for inputs of this width, or NaN if they do not fit together. */
const getOutputWidth = (layers: DenseLayer[], inputs: number): number =>
  layers.reduce((width, { weights }) => (weights.rows === width ? weights.width : NaN), inputs);

function hasDenseShape(model: LayeredModel | NeighboursModel, classes: number): boolean {
  const width = listSourceFeatures(model.scaler).length;
  if (model.type === 'layers') {
    const { kernel, layers } = model;
    return (
      (kernel?.centres.width ?? width) === width && getOutputWidth(layers, kernel?.centres.rows ?? width) === classes
    );
  }
  const { points, labels, weights } = model;
  return (
    points.width === width &&
    labels.length === points.rows &&
    weights.length === classes &&
    labels.every((label) => weights[label] > 0)
  );
}

function hasEnsembleShape(
  { base, width, trees, recode = [] }: TreeEnsemble,
  levels: number[],
  classes: number,
): boolean {
  return (
    base.length === classes &&
    recode.every((numbers, feature) => !numbers || numbers.length === levels[feature]) &&
    areTreesValid(trees, levels.length, width, classes)
  );
}

export const areTreesValid = (trees: FlatTree[], features: number, width: number, outputs: number): boolean =>
  trees.every((tree) => tree.output + width <= outputs && isValidTree(tree, features, width)) && hasFewCuts(trees);

/** Trees are grown and run on bins, so a feature has fewer cuts than there are bins. */
function hasFewCuts(trees: FlatTree[]): boolean {
  const cuts = new Map<number, Set<number>>();
  return trees.every(({ child, feature, threshold }) =>
    child.every(
      (left, node) =>
        left < 0 || getOrCreate(cuts, feature[node], () => new Set()).add(threshold[node]).size < MAX_BINS,
    ),
  );
}

/** The children must be numbered in order, which rules out loops and shared branches. */
function isValidTree({ feature, threshold, child, cover, values }: FlatTree, features: number, width: number): boolean {
  const depths = new Uint8Array(child.length);
  let nextChild = 1;
  const isValidNode = (left: number, node: number): boolean => {
    if (node >= nextChild || feature[node] < 0 || feature[node] >= features || cover[node] <= 0) return false;
    if (left < 0) return ~left + width <= values.length;
    if (left !== nextChild || depths[node] >= MAX_TREE_DEPTH) return false;
    depths.fill(depths[node] + 1, left, left + 2);
    nextChild += 2;
    return true;
  };
  return (
    [feature, threshold, cover].every(({ length }) => length === child.length) &&
    child.every(isValidNode) &&
    nextChild === child.length
  );
}
