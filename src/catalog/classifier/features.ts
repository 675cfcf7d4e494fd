import { CONCEPT_BY_STEM, stem } from './concepts';

/** Features are hashed, so the weights hold no word of any rule's name. */
export const HASH_BUCKETS = 2 ** 17;

/** A rule says what it is well within this. The rest is detail, and would only cost time. */
const MAX_CHARACTERS = 160;
const GRAM_LENGTH = 4;

/** These say nothing of the tactic, or stand for a value that was taken out of the name. */
const FILLER = new Set(
  'a an the of on in for by with and or is was were has been be detect detected possible potential potentially id address name'.split(
    ' ',
  ),
);

const SEEDS = { word: 0x811c9dc5, gram: 1, concept: 2 };

/** FNV-1a. Going on from one word's hash into the next makes `power shell` the same feature as `powershell`. */
function hash(seed: number, text: string, from = 0, to = text.length): number {
  let value = seed;
  for (let i = from; i < to; i++) value = Math.imul(value ^ text.charCodeAt(i), 0x01000193);
  return value;
}

export interface SignatureFeatures {
  buckets: number[];
  values: number[];
}

const STRENGTH = { word: 1, pair: 0.8, gram: 0.25, concept: 0.8, conceptPair: 0.7 };

/** Added to every squared length, so that a name of one or two words is weak evidence. */
const SHORT_NAME_PENALTY = 4;

/** A name's words, neighbouring words, pieces of words, concepts and pairs of concepts, as a vector of length up to one. */
export function extractSignatureFeatures(plainName: string): SignatureFeatures {
  const words = plainName
    .slice(0, MAX_CHARACTERS)
    .split(' ')
    .filter((word) => word && !FILLER.has(word));
  const buckets: number[] = [];
  const values: number[] = [];
  const add = (hashed: number, strength: number) => {
    const bucket = (hashed ^ (hashed >>> 15)) & (HASH_BUCKETS - 1);
    if (buckets.includes(bucket)) return;
    buckets.push(bucket);
    values.push(strength);
  };

  const concepts = new Set<string>();
  words.forEach((word, at) => {
    const root = stem(word);
    add(hash(SEEDS.word, root), STRENGTH.word);
    if (at > 0) add(hash(hash(SEEDS.word, words[at - 1]), root), STRENGTH.pair);
    const padded = ` ${word} `;
    for (let i = 0; i + GRAM_LENGTH <= padded.length; i++)
      add(hash(SEEDS.gram, padded, i, i + GRAM_LENGTH), STRENGTH.gram);
    const concept = CONCEPT_BY_STEM.get(root);
    if (concept) concepts.add(concept);
  });

  [...concepts].sort().forEach((concept, at, sorted) => {
    const alone = hash(SEEDS.concept, concept);
    add(alone, STRENGTH.concept);
    for (const other of sorted.slice(at + 1)) add(hash(alone, other), STRENGTH.conceptPair);
  });

  const length = Math.sqrt(values.reduce((sum, value) => sum + value * value, SHORT_NAME_PENALTY));
  return { buckets, values: values.map((value) => value / length) };
}
