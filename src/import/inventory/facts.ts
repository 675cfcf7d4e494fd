import type { Criticality } from '../../model/inventory';

const LEVEL_WORDS: [RegExp, number][] = [
  [/dmz/i, 3.5],
  [/enterprise|business|office/i, 4],
  [/operations/i, 3],
  [/supervisory/i, 2],
  [/^(?:(?:basic|process) )?control$/i, 1],
  [/^(?:field|process)$/i, 0],
];

/** The first that fits counts, since `less critical` is not critical. */
const CRITICALITY_WORDS: [RegExp, Criticality | undefined][] = [
  [/\bnot (?:yet )?(?:rated|assessed|assigned|classified|defined|set|applicable|available)/, undefined],
  [
    /\b(?:(?:non|not|nicht)[ -]?(?:(?:very|so|business|mission|safety|production)[ -])?|un)(?:critical|important|essential|kritisch|wichtig|safety)|^none$/,
    'low',
  ],
  [/\bless\b/, 'medium'],
  [/\bsomewhat\b/, 'high'],
  [/critical(?!ity)|kritisch|very high|sehr hoch|safety/, 'critical'],
  [/high|hoch|important/, 'high'],
  [/\bmed|mittel|moderate|normal/, 'medium'],
  [/\blow|niedrig|gering/, 'low'],
];

/** `3`, `3,5`, `L2`, `Level 1` or `DMZ`. */
export function parsePurdueLevel(text: string): number | undefined {
  const level = Number(/\d+(?:[.,]\d)?/.exec(text.normalize('NFKC'))?.[0].replace(',', '.'));
  return level <= 5 ? level : LEVEL_WORDS.find(([words]) => words.test(text))?.[1];
}

/** Only words count: sites disagree on whether 1 is the most or the least critical. */
export function parseCriticality(text: string): Criticality | undefined {
  // The rating comes first, and a remark such as `(no safety role)` after it.
  for (const clause of text.toLowerCase().split(/[(,;:]|\s[-–]\s/)) {
    const found = CRITICALITY_WORDS.find(([words]) => words.test(clause.trim()));
    if (found) return found[1];
  }
  return undefined;
}

export const isYes = (text: string): boolean => /^(?:y|yes|true|1|x|ja|shared|nat)$/i.test(text);
