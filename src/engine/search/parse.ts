import { InputError } from '../../model/errors';

/** One condition of a search. Without a field it is looked for in the signature, the devices and the entities. */
export interface SearchTerm {
  field?: string;
  value: string;
}

export type SearchQuery = { term: SearchTerm } | { not: SearchQuery } | { all: SearchQuery[] } | { any: SearchQuery[] };

type Token = SearchTerm | '(' | ')' | '-' | 'AND' | 'OR';

const MAX_DEPTH = 32;

// The lookaheads keep the start of an IPv6 address, a MAC, a URL or a Windows path from being taken for a field.
const FIELD = String.raw`(?![\da-f]{1,4}:[\da-f]{0,4}:)(?<field>[a-z@_][\w.@-]*):(?!//|(?<=\b[a-z]:)\\)`;
const VALUE = String.raw`"(?<phrase>(?:[^"]|"")*)(?<closing>"?)|(?<word>\S*)`;
const TOKEN = new RegExp(String.raw`\s*(?:(?<sign>[()]|-(?=\S))|(?=\S)(?:${FIELD})?(?:${VALUE}))`, 'giy');
const NEGATED = new RegExp(String.raw`^\s+(?:\(|${FIELD})`, 'i');

const countOccurrences = (text: string, sign: string): number => text.split(sign).length - 1;

/** A word may hold brackets of its own, as `sudo(8)` does. Only those beyond them close a group. */
function splitClosing(word: string): { value: string; closed: number } {
  const trailing = word.length - word.replace(/(?<!\))\)+$/, '').length;
  const closed = Math.max(0, Math.min(trailing, countOccurrences(word, ')') - countOccurrences(word, '(')));
  return { value: word.slice(0, word.length - closed), closed };
}

function toTerm(field: string | undefined, value: string): SearchTerm {
  if (field && !value) throw new InputError(`${field}: needs a value straight after the colon.`);
  return { field: field?.toLowerCase(), value };
}

function tokenise(text: string): Token[] {
  return [...text.matchAll(TOKEN)].flatMap(({ 0: matched, index, groups }): Token[] => {
    const { sign, field, phrase, closing, word = '' }: Partial<Record<string, string>> = groups ?? {};
    if (sign === '(' || sign === ')' || sign === '-') return [sign];
    if (phrase !== undefined) {
      if (!closing) throw new InputError('A quotation mark is not closed.');
      return [toTerm(field, phrase.replaceAll('""', '"'))];
    }
    const operator = field ? undefined : word.toUpperCase();
    if (operator === 'AND' || operator === 'OR') return [operator];
    // Elsewhere it is a word of a signature, as in "file not found".
    if (operator === 'NOT' && (word === 'NOT' || NEGATED.test(text.slice(index + matched.length)))) return ['-'];
    if (word.includes('*'))
      throw new InputError('A search needs no *, since a word matches in any part. To find a *, put it in quotes.');
    if (field && word.startsWith('(') && countOccurrences(word, '(') > countOccurrences(word, ')'))
      throw new InputError(`Write the field before each value, as in ${field}:a OR ${field}:b.`);
    const { value, closed } = splitClosing(word);
    return [toTerm(field, value), ...new Array<Token>(closed).fill(')')];
  });
}

/** Reads `scan src:10.0.0.0/8 OR src:vpn -(port:22 OR port:23)`. All terms must hold, and `OR` binds its neighbours. */
export function parseSearch(text: string): SearchQuery {
  const tokens = tokenise(text).reverse();
  const take = (token: Token): boolean => tokens.at(-1) === token && tokens.pop() !== undefined;

  function readOne(depth: number): SearchQuery {
    if (depth > MAX_DEPTH) throw new InputError('The search is nested too deeply.');
    const token = tokens.pop();
    if (typeof token === 'object') return { term: token };
    if (token === '-') return { not: readOne(depth + 1) };
    if (token !== '(') throw new InputError(`A term is missing ${token ? `before ${token}` : 'at the end'}.`);
    const group = readAll(depth + 1);
    if (!take(')')) throw new InputError('A bracket is not closed.');
    return group;
  }
  function readAlternatives(depth: number): SearchQuery {
    const any = [readOne(depth)];
    while (take('OR')) any.push(readOne(depth));
    return any.length > 1 ? { any } : any[0];
  }
  function readAll(depth: number): SearchQuery {
    const all = [readAlternatives(depth)];
    while (take('AND') || (tokens.length && tokens.at(-1) !== ')')) all.push(readAlternatives(depth));
    return all.length > 1 ? { all } : all[0];
  }

  if (!tokens.length) return { all: [] };
  const query = readAll(0);
  if (tokens.length) throw new InputError('A bracket is closed that was not opened.');
  return query;
}

/** The terms that an alert may be found by. */
export function listPositiveTerms(query: SearchQuery): SearchTerm[] {
  if ('term' in query) return [query.term];
  if ('not' in query) return [];
  return ('all' in query ? query.all : query.any).flatMap(listPositiveTerms);
}
