// What the agent is rewarded for. The paper's own rewards are not in our copy of it, so these are ours.
import { classifySignature } from '../../catalog/classification';

export const REACTIONS = ['low', 'medium', 'high', 'critical'] as const;
const CRITICAL_TACTICS = [
  'impact',
  'impair-process-control',
  'inhibit-response-function',
  'exfiltration',
  'privilege-escalation',
];

/** The reaction that each class deserves, by what the catalogue makes of its name. The first class is the normal one. */
export const listDeservedReactions = (classes: string[]): number[] =>
  classes.map((name, label) => {
    const { effect, tactic = '', control } = classifySignature({ name, attack: [], classes: [] });
    return !label ? 0 : CRITICAL_TACTICS.includes(tactic) || control === 'change' ? 3 : effect === 'probe' ? 1 : 2;
  });

/** More is at stake in an attack than in a normal record, and an attack under the wrong name is still stopped. */
export const computeLabelReward = (truth: number, predicted: number): number =>
  truth ? (predicted === truth ? 1 : predicted ? 0 : -1) : predicted ? -0.5 : 0.5;

/** Each level too low costs more than each level too high. How sure the agent is plays no part. */
export const computeReactionReward = (deserved: number, reaction: number): number =>
  Math.max(-1, 1 - (reaction < deserved ? deserved - reaction : (reaction - deserved) * 0.6));
