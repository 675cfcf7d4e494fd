// What the agent is rewarded for. Our copy of the paper lacks its rewards, so these are ours.
import { classifySignature } from '../../catalog/classification';

export const REACTIONS = ['low', 'medium', 'high', 'critical'] as const;
const CRITICAL_TACTICS = [
  'impact',
  'impair-process-control',
  'inhibit-response-function',
  'exfiltration',
  'privilege-escalation',
];

function chooseAttackReaction(name: string): (typeof REACTIONS)[number] {
  const { effect, tactic = '', control } = classifySignature({ name, attack: [], classes: [] });
  if (CRITICAL_TACTICS.includes(tactic) || control === 'change') return 'critical';
  return effect === 'probe' ? 'medium' : 'high';
}

/** The reaction that each class deserves, by what the catalogue makes of its name. The first class is the normal one. */
export const listDeservedReactions = (classes: string[]): number[] =>
  classes.map((name, label) => REACTIONS.indexOf(label === 0 ? 'low' : chooseAttackReaction(name)));

/** More is at stake in an attack than in a normal record, and an attack under the wrong name is still stopped. */
export function computeLabelReward(truth: number, predicted: number): number {
  if (truth === 0) return predicted === 0 ? 0.5 : -0.5;
  if (predicted === 0) return -1;
  return predicted === truth ? 1 : 0;
}

/** Each level too low costs more than each level too high. How sure the agent is plays no part. */
export const computeReactionReward = (deserved: number, reaction: number): number =>
  Math.max(-1, 1 - (reaction < deserved ? deserved - reaction : (reaction - deserved) * 0.6));
