import type { KindId } from './kinds';

/** Patterns over a signature's plain words. The first that matches wins, so the specific come before the general. */
export type Vocabulary = [kind: KindId, pattern: RegExp][];

/**
 * Alternatives split by `|` or a line break. Each starts at a word; it ends at one unless it ends in `*`.
 * `~` stands for up to four other words. Since `*` is taken, write `.+` for any text.
 */
export function compileWordPattern(alternatives: string): RegExp {
  const parts = alternatives
    .trim()
    .split(/\s*\n\s*/)
    .join('|');
  return new RegExp(`\\b(?:${parts.replaceAll('*', '\\w*').replaceAll(' ~ ', ' (?:\\w+ ){0,4}')})\\b`);
}

export const compileVocabulary = (entries: [KindId, string][]): Vocabulary =>
  entries.map(([kind, alternatives]) => [kind, compileWordPattern(alternatives)]);

export const lookUpKind = (entries: Vocabulary, words: string): KindId | undefined =>
  entries.find(([, pattern]) => pattern.test(words))?.[0];
