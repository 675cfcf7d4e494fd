// A trained detector. It is data alone, and this is the whole of its file's format.
import { z } from 'zod';
import { originsOf } from '../learn/dense/scale';
import { levelsOf } from '../learn/encode';
import { ARCHITECTURES, shapesOf } from '../learn/networks/recurrent-shape';
import { ATOMS } from '../learn/networks/returns';
import { encodingSchema, fits, layerSchema, modelSchema, numbers, scalerSchema } from '../learn/schema';
import { LIMITS } from '../model/limits';
import { TELEMETRY_ROLES, type Profiles } from '../model/telemetry';
import { REACTIONS } from './drl-gan/rewards';
import { PARTIES } from './inputs/context';
import type { Feature } from './inputs/features';
import { GRAM_BUCKETS } from './inputs/traffic';
import { WINDOW } from './sequence/windows';
import { twinSchema } from './twin/schema';

// zod would otherwise try to compile its checks with `eval`, which the page's policy forbids.
z.config({ jitless: true });

/** The newest. Version 2 only added to the twin, whose schema says what stands in for each addition. */
export const DETECTOR_VERSION = 2;

const [text, number] = [z.string(), z.number()];
const texts = z.array(text);
const [seconds, party] = [number.positive(), z.enum(PARTIES)];

const feature = z.union([
  z.object({ type: z.enum(['number', 'category']), column: text, of: z.enum(['source', 'target']).optional() }),
  z.object({
    type: z.literal('records'),
    seconds,
    per: party,
    where: z.object({ column: text, value: text }).optional(),
  }),
  z.object({ type: z.literal('operation'), column: text, protocol: text.optional() }),
  z
    .object({ type: z.literal('grams'), column: text, size: z.literal([1, 2]), bucket: z.int().min(0) })
    .refine(({ size, bucket }) => bucket < GRAM_BUCKETS[size]),
  z.object({ type: z.literal('distinct'), seconds, per: party, other: party }),
]) satisfies z.ZodType<Feature>;

const profiles = z
  .object({
    features: texts.min(1),
    normal: numbers,
    threats: z.array(z.object({ label: text, means: numbers })),
    devices: z.array(z.object({ device: text, records: number.positive(), means: numbers })),
  })
  .refine(({ features, normal, threats, devices }) =>
    [{ means: normal }, ...threats, ...devices].every(({ means }) => means.length === features.length),
  ) satisfies z.ZodType<Profiles>;

/** A cluster's first feature leads it. Its importance is for each class but the normal one. */
const threatModel = z.object({
  clusters: z.array(z.object({ features: texts.min(1), importance: numbers })),
  profiles,
});

/** One candidate's cross-validation. `error` is the standard error of its macro-F1. */
const standing = z.object({
  name: text,
  settings: text,
  stage: text,
  rows: number,
  trainingMs: number,
  microseconds: number,
  macroF1: number,
  error: number,
  macroRecall: number,
  accuracy: number,
});

/** One feature's Shapley values for some records, and the ranks of its values among them, from 0 to 1. */
const swarm = z.object({ feature: text, importance: number, effects: numbers, ranks: numbers });

const autoMl = z.object({
  kind: z.literal('automl'),
  encodings: z.array(encodingSchema),
  model: modelSchema,
  typical: numbers,
  findings: z.object({
    leaderboard: z.array(standing).min(1),
    swarms: z.array(swarm),
    imputation: text,
    rows: number,
    imputations: z.array(z.object({ name: text, macroF1: number })),
    selections: z.array(z.object({ name: text, features: number, macroF1: number })),
  }),
});

const network = {
  encodings: z.array(encodingSchema),
  scaler: scalerSchema,
  layers: z.array(layerSchema).min(1),
  typical: numbers,
};
const networkFindings = {
  rows: number,
  variant: text,
  validation: number,
  backend: text,
  samplesPerSecond: number,
  curves: z.array(z.object({ name: text, values: numbers.min(1) })),
};

const sequence = z.object({
  ...network,
  kind: z.literal('sequence'),
  architecture: z.enum(ARCHITECTURES),
  findings: z.object(networkFindings),
});

const agent = z.object({
  ...network,
  kind: z.literal('drl-gan'),
  findings: z.object({
    ...networkFindings,
    /** For each class, how many of its held-back records got each reaction. */
    reactions: z.array(z.object({ deserved: text, chosen: numbers })),
    comparisons: z.array(
      z.object({ label: text, features: z.array(z.object({ feature: text, real: numbers, generated: numbers })) }),
    ),
  }),
});

function modelFits(learned: AutoMl | Sequence | Agent, classes: number): boolean {
  const levels = learned.encodings.map(levelsOf);
  if (learned.kind === 'automl') return fits(learned.model, levels, classes);
  const { scaler, layers } = learned;
  if (learned.kind === 'drl-gan')
    return fits({ type: 'layers', scaler, layers }, levels, (classes + REACTIONS.length) * ATOMS.length);
  const shapes = shapesOf(learned.architecture, originsOf(scaler).length, WINDOW, classes);
  return (
    String(scaler.levels) === String(levels) &&
    String(layers.map(({ weights }) => [weights.rows, weights.width])) === String(shapes)
  );
}

const common = {
  format: z.literal('greychain-detector'),
  version: z.literal([1, DETECTOR_VERSION]),
  product: text,
  /** The first is the normal one. */
  classes: texts.min(2).max(LIMITS.classes),
  /** The columns that held the times and ends in training. */
  roles: z.partialRecord(z.enum(TELEMETRY_ROLES), text.optional()),
  training: z.object({
    files: texts,
    records: number,
    seed: number,
    budget: number,
    seconds: number,
    wasCut: z.boolean(),
    notes: texts,
  }),
};

const classifier = z
  .object({
    ...common,
    features: z.array(feature).min(1),
    /** On the records that were held back. */
    confusion: z.array(numbers),
    threatModel,
    learned: z.discriminatedUnion('kind', [autoMl, sequence, agent]),
  })
  .refine(
    ({ classes, features, confusion, learned }) =>
      [confusion, ...confusion].every(({ length }) => length === classes.length) &&
      learned.encodings.length === features.length &&
      learned.encodings.every(
        (encoding, i) => 'categories' in encoding === ['category', 'operation'].includes(features[i].type),
      ) &&
      learned.typical.length === features.length &&
      modelFits(learned, classes.length),
    'its parts do not fit together',
  );

const twinDetector = z.object({ ...common, learned: twinSchema, threatModel: z.never().optional() });

/** By its kind, so that a complaint is about the right one. */
export const schemaFor = (kind: unknown) => (kind === 'twin' ? twinDetector : classifier);

export type Classifier = z.infer<typeof classifier>;
export type TwinDetector = z.infer<typeof twinDetector>;
export type Detector = Classifier | TwinDetector;
export type Learned = Classifier['learned'];
export type AutoMl = z.infer<typeof autoMl>;
export type Sequence = z.infer<typeof sequence>;
export type Agent = z.infer<typeof agent>;
export type Standing = z.infer<typeof standing>;
export type Swarm = z.infer<typeof swarm>;
export type ThreatModel = z.infer<typeof threatModel>;
