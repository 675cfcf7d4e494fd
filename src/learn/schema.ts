// What a stored model must look like. A file may be damaged or made by an attacker, so every index is checked.
import { z } from 'zod';
import { entryOf } from '../table/groups';
import type { Layer, Layered, Neighbours } from './dense/model';
import { originsOf, type Dense, type Scaler } from './dense/scale';
import type { Encoding } from './encode';
import type { Model } from './model';
import type { Ensemble } from './trees/ensemble';
import type { Tree } from './trees/tree';
import { DEEPEST } from './trees/shapley';

export const numbers = z.array(z.number());
const count = z.int().nonnegative();
const floats = z.custom<Float32Array>((value) => value instanceof Float32Array && value.every(Number.isFinite));
const integers = z.custom<Int32Array>((value) => value instanceof Int32Array);

export const encodingSchema = z.union([
  z.object({ fill: z.number() }),
  z.object({ categories: z.array(z.string()).max(1000) }),
]) satisfies z.ZodType<Encoding>;

export const denseSchema = z
  .object({ rows: count, width: count, values: floats })
  .refine(({ rows, width, values }) => rows * width === values.length && rows > 0) satisfies z.ZodType<Dense>;
export const layerSchema = z
  .object({ weights: denseSchema, bias: floats })
  .refine(({ weights, bias }) => bias.length === weights.width) satisfies z.ZodType<Layer>;
export const scalerSchema = z
  .object({
    centre: numbers,
    spread: z.array(z.number().positive()),
    levels: z.array(count.max(1001)),
    quantiles: z.array(numbers).optional(),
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
    base: numbers,
    width: count.positive(),
    trees: z.array(treeSchema).min(1),
    recode: z.array(numbers.nullable()).optional(),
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
    weights: numbers,
    k: count.min(1).max(100),
    labels: z.custom<Uint8Array>((value) => value instanceof Uint8Array),
  }),
]) satisfies z.ZodType<Model>;

/** Says whether a model takes features with these levels, and gives this many classes. */
export function fits(model: Model, levels: number[], classes: number): boolean {
  if (model.type === 'trees') return treesFit(model, levels, classes);
  return String(model.scaler.levels) === String(levels) && denseFits(model, classes);
}

/** The width of what the layers give for inputs of this width, or NaN if they do not fit together. */
const widthAfter = (layers: Layer[], inputs: number): number =>
  layers.reduce((width, { weights }) => (weights.rows === width ? weights.width : NaN), inputs);

function denseFits(model: Layered | Neighbours, classes: number): boolean {
  const width = originsOf(model.scaler).length;
  if (model.type === 'layers') {
    const { kernel, layers } = model;
    return (kernel?.centres.width ?? width) === width && widthAfter(layers, kernel?.centres.rows ?? width) === classes;
  }
  const { points, labels, weights } = model;
  return (
    points.width === width &&
    labels.length === points.rows &&
    weights.length === classes &&
    labels.every((label) => weights[label] > 0)
  );
}

function treesFit({ base, width, trees, recode = [] }: Ensemble, levels: number[], classes: number): boolean {
  return (
    base.length === classes &&
    recode.every((numbers, feature) => !numbers || numbers.length === levels[feature]) &&
    treesAreSound(trees, levels.length, width, classes)
  );
}

export const treesAreSound = (trees: Tree[], features: number, width: number, outputs: number): boolean =>
  trees.every((tree) => tree.output + width <= outputs && isTree(tree, features, width)) && hasFewCuts(trees);

/** Trees are grown and run on bins, of which a feature has 256. */
function hasFewCuts(trees: Tree[]): boolean {
  const cuts = new Map<number, Set<number>>();
  return trees.every(({ child, feature, threshold }) =>
    child.every(
      (left, node) => left < 0 || entryOf(cuts, feature[node], () => new Set()).add(threshold[node]).size < 256,
    ),
  );
}

/** The children must be numbered in order, which rules out loops and shared branches. */
function isTree({ feature, threshold, child, cover, values }: Tree, features: number, width: number): boolean {
  const depths = new Uint8Array(child.length);
  let next = 1;
  const isSound = (left: number, node: number): boolean => {
    if (node >= next || feature[node] < 0 || feature[node] >= features || cover[node] <= 0) return false;
    if (left < 0) return ~left + width <= values.length;
    depths[left] = depths[left + 1] = depths[node] + 1;
    return left === (next += 2) - 2 && depths[node] < DEEPEST;
  };
  return (
    [feature, threshold, cover].every(({ length }) => length === child.length) &&
    child.every(isSound) &&
    next === child.length
  );
}
