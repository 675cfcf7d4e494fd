import { CRITICALITIES, type Criticality } from '../../model/inventory';

const LEVEL_WORDS: [RegExp, number][] = [
  [/dmz/i, 3.5],
  [/enterprise|business|office/i, 4],
];

/** `3`, `3,5`, `L2`, `Level 1` or `DMZ`. */
export function parsePurdueLevel(text: string): number | undefined {
  const level = Number(/\d+(?:[.,]\d)?/.exec(text.normalize('NFKC'))?.[0].replace(',', '.'));
  return level <= 5 ? level : LEVEL_WORDS.find(([words]) => words.test(text))?.[1];
}

/** Only words count: sites disagree on whether 1 is the most or the least critical. */
export function parseCriticality(text: string): Criticality | undefined {
  if (/very high|safety|kritisch/i.test(text)) return 'critical';
  if (/non|not/i.test(text)) return 'low';
  return CRITICALITIES.findLast((word) => text.toLowerCase().includes(word));
}

export const isYes = (text: string): boolean => /^(?:y|yes|true|1|x|ja|shared|nat)$/i.test(text);
