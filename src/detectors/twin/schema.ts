import { z } from 'zod';
import { denseSchema, numbersSchema, treeSchema, areTreesValid } from '../../learn/schema';
import { InputError } from '../../model/errors';
import { LIMITS } from '../../model/limits';
import { checkTwinRule } from './logic/parse';

const text = z.string();
const number = z.number();
const positive = z.number().positive();

const tagSchema = z.object({
  name: text,
  role: z.enum(['measurement', 'control', 'setpoint']),
  /** It takes few values, so it is held between readings and never interpolated. */
  isDiscrete: z.boolean(),
  /** The smallest step in its values that counts, and the longest usual time between its readings. */
  resolution: number,
  interval: number,
  /** Its level is not known, so the predictor sees only its changes. */
  wanders: z.boolean().optional(),
});

/** What the engineer knows, and may change after training. */
const knowledgeSchema = z.object({
  /** For each tag: its limits or its safe range, and the controller that it belongs to. */
  tags: z.array(z.object({ low: number, high: number, device: text })),
  /** The library of expected anomalies. */
  rules: z.array(z.object({ name: text, text })),
  /** Episodes that are attacks, whatever rule they fit. */
  attacks: z.array(z.object({ start: number, end: number })),
});

/** Each tag from the others and from the last few samples: a ridge regression, and trees on what it leaves. */
const predictorSchema = z.object({
  lags: z.int().min(1).max(10),
  centre: numbersSchema,
  spread: z.array(positive),
  weights: denseSchema,
  trees: z.array(treeSchema),
});

/** Each measurement from the control inputs alone, through first-order lags with these time constants in samples. */
const dynamicsSchema = z.object({
  constants: z.array(positive),
  /** `gains` has one for each control and constant, and then an offset. `settling` is the measurement's own time constant. */
  outputs: z.array(z.object({ tag: z.int().nonnegative(), gains: numbersSchema, settling: positive })),
});

/** Where a tag sits, how far from there its mean may go and, if it is slow, how far it may jump. */
const levelSchema = z.object({
  tag: z.int().nonnegative(),
  centre: number,
  bound: positive,
  jump: positive.optional(),
});

/** The one-class boundary: how far each indicator goes in normal operation. */
const boundarySchema = z.object({
  noise: z.array(positive),
  unsettled: numbersSchema,
  /** The normal surprise. Files of version 1 lack it, so their episodes start and end with the means. */
  usual: number.optional(),
  overall: positive,
  single: positive,
  drift: z.array(positive),
  start: z.array(positive),
  /** Files of version 1 have none. */
  levels: z.array(levelSchema).default([]),
});

const twinPartsSchema = z.object({
  kind: z.literal('twin'),
  /** Milliseconds between samples. */
  step: positive,
  tags: z.array(tagSchema).min(1).max(LIMITS.tags),
  predictor: predictorSchema,
  dynamics: dynamicsSchema,
  boundary: boundarySchema,
  knowledge: knowledgeSchema,
});

function doPartsFit({ tags, predictor, dynamics: { constants, outputs }, boundary, knowledge }: Twin): boolean {
  const { weights } = predictor;
  const listsByTag = [predictor.centre, predictor.spread, boundary.noise, boundary.unsettled, knowledge.tags];
  const controls = tags.filter(({ role }) => role === 'control').length;
  return (
    listsByTag.every(({ length }) => length === tags.length) &&
    weights.rows === tags.length &&
    weights.width === tags.length * (predictor.lags + 1) &&
    areTreesValid(predictor.trees, weights.width, 1, tags.length) &&
    [boundary.drift, boundary.start].every(({ length }) => length === outputs.length) &&
    [...boundary.levels, ...outputs].every(({ tag }) => tag < tags.length) &&
    outputs.every(({ gains }) => gains.length === controls * constants.length + 1)
  );
}

export const twinSchema = twinPartsSchema
  .refine(doPartsFit, 'its parts do not fit together')
  .superRefine(({ tags, knowledge }, context) => {
    try {
      for (const rule of knowledge.rules) checkTwinRule(rule.name, rule.text, tags);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      context.addIssue(error.message);
    }
  });

export type Twin = z.infer<typeof twinPartsSchema>;
export type TwinTag = z.infer<typeof tagSchema>;
export type TagLevel = z.infer<typeof levelSchema>;
export type TwinKnowledge = z.infer<typeof knowledgeSchema>;
