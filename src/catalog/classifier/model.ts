// One logistic regression for each label. A rule may have several tactics, so the chances need not add up to one.
import { inflateSync } from 'fflate';
import { toUint8Array } from 'js-base64';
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

/** As in weights.json, where the weights are signed bytes, deflated, in base 64. */
export type PackedTacticModel = Omit<TacticModel, 'weights'> & { weights: string };

export function unpackTacticModel(packed: PackedTacticModel): TacticModel {
  const bytes = inflateSync(toUint8Array(packed.weights), { out: new Uint8Array(HASH_BUCKETS * TACTIC_LABELS.length) });
  return { ...packed, weights: new Int8Array(bytes.buffer) };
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
