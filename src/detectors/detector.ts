// A trained detector. It is data alone, and this is the whole of its file's format.
import { z } from 'zod';
import { listSourceFeatures } from '../learn/dense/scale';
import { countCategoryLevels } from '../learn/encode';
import { ARCHITECTURES, listLayerShapes } from '../learn/networks/recurrent-shape';
import { ATOMS } from '../learn/networks/returns';
import { encodingSchema, hasModelShape, layerSchema, modelSchema, numbersSchema, scalerSchema } from '../learn/schema';
import { LIMITS } from '../model/limits';
import { TELEMETRY_ROLES, type MeasuredProfiles } from '../model/telemetry';
import { REACTIONS } from './drl-gan/rewards';
import { TRAFFIC_GROUPINGS } from './inputs/recent-traffic';
import type { DetectorFeature } from './inputs/features';
import { NGRAM_BUCKETS } from './inputs/traffic';
import { SEQUENCE_LENGTH } from './sequence/windows';
import { twinSchema } from './twin/schema';

// zod would otherwise try to compile its checks with `eval`, which the page's policy forbids.
z.config({ jitless: true });

/** The newest. Version 2 only added to the twin, whose schema says what stands in for each addition. */
export const DETECTOR_VERSION = 2;

const text = z.string();
const number = z.number();
const texts = z.array(text);
const seconds = number.positive();
const grouping = z.enum(TRAFFIC_GROUPINGS);

const featureSchema = z.union([
  z.object({ type: z.enum(['number', 'category']), column: text, of: z.enum(['source', 'target']).optional() }),
  z.object({
    type: z.literal('records'),
    seconds,
    per: grouping,
    where: z.object({ column: text, value: text }).optional(),
  }),
  z.object({ type: z.literal('operation'), column: text, protocol: text.optional() }),
  z
    .object({ type: z.literal('grams'), column: text, size: z.literal([1, 2]), bucket: z.int().min(0) })
    .refine(({ size, bucket }) => bucket < NGRAM_BUCKETS[size]),
  z.object({ type: z.literal('distinct'), seconds, per: grouping, other: grouping }),
]) satisfies z.ZodType<DetectorFeature>;

const profilesSchema = z
  .object({
    features: texts.min(1),
    normal: numbersSchema,
    threats: z.array(z.object({ label: text, means: numbersSchema })),
    devices: z.array(z.object({ device: text, records: number.positive(), means: numbersSchema })),
  })
  .refine(({ features, normal, threats, devices }) =>
    [{ means: normal }, ...threats, ...devices].every(({ means }) => means.length === features.length),
  ) satisfies z.ZodType<MeasuredProfiles>;

/** A cluster's first feature leads it. Its importance is for each class but the normal one. */
const threatModelSchema = z.object({
  clusters: z.array(z.object({ features: texts.min(1), importance: numbersSchema })),
  profiles: profilesSchema,
});

/** One candidate's cross-validation. `error` is the standard error of its macro-F1. */
const leaderboardRowSchema = z.object({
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
const featureEffectsSchema = z.object({
  feature: text,
  importance: number,
  effects: numbersSchema,
  ranks: numbersSchema,
});

const autoMlSchema = z.object({
  kind: z.literal('automl'),
  encodings: z.array(encodingSchema),
  model: modelSchema,
  typical: numbersSchema,
  findings: z.object({
    leaderboard: z.array(leaderboardRowSchema).min(1),
    swarms: z.array(featureEffectsSchema),
    imputation: text,
    rows: number,
    imputations: z.array(z.object({ name: text, macroF1: number })),
    selections: z.array(z.object({ name: text, features: number, macroF1: number })),
  }),
});

const networkFields = {
  encodings: z.array(encodingSchema),
  scaler: scalerSchema,
  layers: z.array(layerSchema).min(1),
  typical: numbersSchema,
};
const networkFindingsFields = {
  rows: number,
  variant: text,
  validation: number,
  backend: text,
  samplesPerSecond: number,
  curves: z.array(z.object({ name: text, values: numbersSchema.min(1) })),
};

const sequenceSchema = z.object({
  ...networkFields,
  kind: z.literal('sequence'),
  architecture: z.enum(ARCHITECTURES),
  findings: z.object(networkFindingsFields),
});

const agentSchema = z.object({
  ...networkFields,
  kind: z.literal('drl-gan'),
  findings: z.object({
    ...networkFindingsFields,
    /** For each class, how many of its held-back records got each reaction. */
    reactions: z.array(z.object({ deserved: text, chosen: numbersSchema })),
    comparisons: z.array(
      z.object({
        label: text,
        features: z.array(z.object({ feature: text, real: numbersSchema, generated: numbersSchema })),
      }),
    ),
  }),
});

const isCategorical = ({ type }: DetectorFeature): boolean => type === 'category' || type === 'operation';

function isModelConsistent(learned: AutoMlModel | SequenceModel | AgentModel, classes: number): boolean {
  const levels = learned.encodings.map(countCategoryLevels);
  if (learned.kind === 'automl') return hasModelShape(learned.model, levels, classes);
  const { scaler, layers } = learned;
  if (learned.kind === 'drl-gan')
    return hasModelShape({ type: 'layers', scaler, layers }, levels, (classes + REACTIONS.length) * ATOMS.length);
  const shapes = listLayerShapes(learned.architecture, listSourceFeatures(scaler).length, SEQUENCE_LENGTH, classes);
  return (
    String(scaler.levels) === String(levels) &&
    String(layers.map(({ weights }) => [weights.rows, weights.width])) === String(shapes)
  );
}

const commonFields = {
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

export const classifierDetectorSchema = z
  .object({
    ...commonFields,
    features: z.array(featureSchema).min(1),
    /** On the records that were held back. */
    confusion: z.array(numbersSchema),
    threatModel: threatModelSchema,
    learned: z.discriminatedUnion('kind', [autoMlSchema, sequenceSchema, agentSchema]),
  })
  .refine(
    ({ classes, features, confusion, learned }) =>
      [confusion, ...confusion].every(({ length }) => length === classes.length) &&
      learned.encodings.length === features.length &&
      learned.encodings.every((encoding, i) => 'categories' in encoding === isCategorical(features[i])) &&
      learned.typical.length === features.length &&
      isModelConsistent(learned, classes.length),
    'its parts do not fit together',
  );

export const twinDetectorSchema = z.object({ ...commonFields, learned: twinSchema, threatModel: z.never().optional() });

export type ClassifierDetector = z.infer<typeof classifierDetectorSchema>;
export type TwinDetector = z.infer<typeof twinDetectorSchema>;
export type Detector = ClassifierDetector | TwinDetector;
export type ClassifierModel = ClassifierDetector['learned'];
export type AutoMlModel = z.infer<typeof autoMlSchema>;
export type SequenceModel = z.infer<typeof sequenceSchema>;
export type AgentModel = z.infer<typeof agentSchema>;
export type LeaderboardRow = z.infer<typeof leaderboardRowSchema>;
export type FeatureEffects = z.infer<typeof featureEffectsSchema>;
export type ThreatModel = z.infer<typeof threatModelSchema>;
