// One logistic regression for each label. A rule may have several tactics, so the chances need not add up to one.
import type { Tactic } from '../tactics';
import { HASH_BUCKETS, type SignatureFeatures } from './features';

/** `stealth` stands for Defense Impairment too. The industrial tactics are left to the curated words. */
export const TACTIC_LABELS = [
  'none',
  'reconnaissance',
  'resource-development',
  'initial-access',
  'execution',
  'persistence',
  'privilege-escalation',
  'stealth',
  'credential-access',
  'discovery',
  'lateral-movement',
  'collection',
  'command-and-control',
  'exfiltration',
  'impact',
] as const satisfies (Tactic | 'none')[];

export type TacticLabel = (typeof TACTIC_LABELS)[number];

export interface TacticModel {
  biases: number[];
  /** What one unit of a weight is worth. */
  scale: number;
  /** For each bucket in turn, a weight for each label. */
  weights: Int8Array | Float32Array;
}

/**
 * As in weights.json. Most weights are 0, so each other has two bytes, in base 64: how far it lies past the one before,
 * and its signed value.
 */
export type PackedTacticModel = Omit<TacticModel, 'weights'> & { weights: string };

export function unpackTacticModel(packed: PackedTacticModel): TacticModel {
  const pairs = atob(packed.weights);
  const weights = new Int8Array(HASH_BUCKETS * TACTIC_LABELS.length);
  for (let i = 0, at = 0; i < pairs.length; i += 2) {
    at += pairs.charCodeAt(i);
    weights[at] = pairs.charCodeAt(i + 1);
  }
  return { ...packed, weights };
}

/** For each label, the chance that the rule's author would list it. */
export function predictTactics(
  { biases, scale, weights }: TacticModel,
  { buckets, values }: SignatureFeatures,
): number[] {
  return biases.map((bias, label) => {
    let sum = 0;
    for (let i = 0; i < buckets.length; i++) sum += values[i] * weights[buckets[i] * TACTIC_LABELS.length + label];
    return 1 / (1 + Math.exp(-bias - scale * sum));
  });
}
