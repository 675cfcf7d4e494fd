// Weighs the classifier's chances against a hint from the name's loose words, and abstains when neither is convincing.
import { KIND_BY_TACTIC, KINDS, type KindId } from '../kinds';
import { extractSignatureFeatures } from './features';
import { TACTIC_LABELS, predictTactics, type TacticModel } from './model';

/** Below this chance the classifier abstains. */
const MIN_PROBABILITY = 0.47;
/** A word such as "malware" says little of the tactic, so a weak guess is better than its usual one. */
const MIN_PROBABILITY_FOR_MALWARE = 0.2;
/** A tactic on a routine message misleads more than a missing one, so a lower chance of `none` is enough to abstain. */
const MAX_PROBABILITY_OF_NONE = 0.2;
/** What a hint adds to the chance of its own tactic. */
const HINT_BONUS = 0.1;

/** The hint where it stands, another kind where the classifier is sure enough of one, and else nothing. */
export function guessKind(model: TacticModel, words: string, hint?: KindId): KindId | undefined {
  // In a name of two words, the hint is half of all there is to go on.
  if (hint && words.split(' ').length <= 2) return hint;
  const hinted = hint && KINDS[hint];
  const probabilities = predictTactics(model, extractSignatureFeatures(words)).map((probability, label) =>
    TACTIC_LABELS[label] === hinted?.tactic ? probability + HINT_BONUS : probability,
  );
  const highest = Math.max(...probabilities);
  const label = TACTIC_LABELS[probabilities.indexOf(highest)];
  if (
    label === 'none' ||
    label === hinted?.tactic ||
    probabilities[TACTIC_LABELS.indexOf('none')] > MAX_PROBABILITY_OF_NONE
  )
    return hint;
  if (highest >= (hint === 'malware' ? MIN_PROBABILITY_FOR_MALWARE : MIN_PROBABILITY)) return KIND_BY_TACTIC[label];
  // A hint that is in doubt may not claim a tactic, but a word such as "trojan" is never thrown away.
  return hinted?.tactic && hinted.intent !== 'hostile' ? undefined : hint;
}
