// Weighs the classifier's chances against a hint from the name's loose words, and abstains when neither is convincing.
import { KIND_OF_TACTIC, KINDS, type KindId } from '../kinds';
import { extractFeatures } from './features';
import { LABELS, predict, type Model } from './model';

/** Below this chance the classifier abstains. */
const LEAST_CHANCE = 0.47;
/** A word such as "malware" says little of the tactic, so a weak guess is better than its usual one. */
const LEAST_CHANCE_FOR_MALWARE = 0.2;
/** A tactic on a routine message misleads more than a missing one, so a lower chance of `none` is enough to abstain. */
const MOST_CHANCE_OF_NONE = 0.2;
/** What a hint adds to the chance of its own tactic. */
const HINT_WORTH = 0.1;

/** The hint where it stands, another kind where the classifier is sure enough of one, and else nothing. */
export function guessKind(model: Model, words: string, hint?: KindId): KindId | undefined {
  // In a name of two words, the hint is half of all there is to go on.
  if (hint && words.split(' ').length <= 2) return hint;
  const hinted = hint && KINDS[hint];
  const chances = predict(model, extractFeatures(words)).map((chance, label) =>
    LABELS[label] === hinted?.tactic ? chance + HINT_WORTH : chance,
  );
  const highest = Math.max(...chances);
  const label = LABELS[chances.indexOf(highest)];
  if (label === 'none' || label === hinted?.tactic || chances[LABELS.indexOf('none')] > MOST_CHANCE_OF_NONE)
    return hint;
  if (highest >= (hint === 'malware' ? LEAST_CHANCE_FOR_MALWARE : LEAST_CHANCE)) return KIND_OF_TACTIC[label];
  // A hint that is in doubt may not claim a tactic, but a word such as "trojan" is never thrown away.
  return hinted?.tactic && hinted.intent !== 'hostile' ? undefined : hint;
}
