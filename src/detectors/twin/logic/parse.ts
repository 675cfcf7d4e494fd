// Signal temporal logic, Eq. 5 of Balta et al., as text: `always[0, 60s] (drift(T1) < -1 and not Q1 > 90)`.
import { InputError } from '../../../model/errors';
import { DAY, HOUR, MINUTE, SECOND } from '../../../model/time';
import { quoteText } from '../../../model/format';

const SIGNAL_KINDS = ['value', 'residual', 'drift', 'change'] as const;
export type SignalKind = (typeof SIGNAL_KINDS)[number];

export type StlTerm =
  | { op: 'number'; value: number }
  | { op: 'signal'; reading: SignalKind; tag: number }
  /** The largest residual among the tags that the rule does not name. */
  | { op: 'others'; named: number[] }
  | { op: 'abs'; of: StlTerm }
  | { op: '+' | '-' | '*' | '/'; left: StlTerm; right: StlTerm };

/** In milliseconds from now. */
export type StlInterval = [from: number, to: number];

export type StlFormula =
  | { op: 'true' }
  | { op: '>'; left: StlTerm; right: StlTerm }
  | { op: 'not'; of: StlFormula }
  | { op: 'and' | 'or'; left: StlFormula; right: StlFormula }
  | { op: 'eventually' | 'always'; within: StlInterval; of: StlFormula }
  | { op: 'until'; within: StlInterval; left: StlFormula; right: StlFormula };

export class TwinRuleError extends InputError {
  constructor(
    problem: string,
    readonly position: number,
  ) {
    super(`at character ${position + 1}, ${problem}`);
  }
}

export const MAX_RULE_LENGTH = 2000;
const TOKEN = /\d+\.?\d*(?:e[-+]?\d+)?|\.\d+|[\p{L}_][\p{L}\p{N}_.]*|"(?:[^"]|"")*"|[<>]=?|\S/gu;
const UNITS = new Map(Object.entries({ ms: 1, s: SECOND, min: MINUTE, h: HOUR, d: DAY }));
const KEYWORDS = ['not', 'and', 'or', 'until', 'eventually', 'always', 'true', 'abs', ...SIGNAL_KINDS];

/** A tag's name as a rule must spell it. */
export const formatRuleTag = (name: string): string =>
  /^[\p{L}_][\p{L}\p{N}_.]*$/u.test(name) && !KEYWORDS.includes(name.toLowerCase())
    ? name
    : `"${name.replaceAll('"', '""')}"`;

/** In the largest unit that divides it. */
export function formatRuleDuration(milliseconds: number): string {
  const whole = Math.ceil(milliseconds);
  const [unit, size] = [...UNITS].findLast(([, length]) => whole % length === 0) ?? ['ms', 1];
  return `${whole / size}${unit}`;
}

export function parseTwinRule(text: string, known: { name: string }[]): StlFormula {
  const tags = known.map(({ name }) => name);
  if (text.length > MAX_RULE_LENGTH)
    throw new TwinRuleError(`the rule passes its limit of ${MAX_RULE_LENGTH} characters`, MAX_RULE_LENGTH);
  const tokens = Array.from(text.matchAll(TOKEN), ({ 0: word, index }) => ({ word, index }));
  let at = 0;
  const named: number[] = [];
  const peek = (): string => tokens.at(at)?.word ?? '';
  const take = <T extends string>(...words: readonly T[]): T | undefined =>
    words.find((word) => word === peek().toLowerCase() && ++at);
  const fail = (problem: string, token = at): never => {
    throw new TwinRuleError(problem, tokens.at(token)?.index ?? text.length);
  };
  const failExpecting = (wanted: string): never =>
    fail(`${wanted} is needed${peek() ? `, not ${quoteText(peek())}` : ''}`);
  const expect = (word: string): string => take(word) ?? failExpecting(quoteText(word));
  const parseNumber = (): number => (/^\.?\d/.test(peek()) ? Number(tokens[at++].word) : failExpecting('a number'));
  const parseBracketed = <T>(inner: () => T): T => [expect('('), inner(), expect(')')][1] as T;

  function parseLeftAssociative<T, O extends string>(operand: () => T, ...ops: O[]): T {
    let left = operand();
    for (let op; (op = take(...ops));) left = { op, left, right: operand() } as T;
    return left;
  }

  function parseTag(): number {
    if (!/^["\p{L}_]/u.test(peek())) failExpecting('a tag or a number');
    const name = peek()
      .replace(/^"(.*)"$/s, '$1')
      .replaceAll('""', '"');
    const found = tags.includes(name)
      ? tags.indexOf(name)
      : tags.findIndex((other) => other.toLowerCase() === name.toLowerCase());
    if (found < 0) fail(`there is no tag ${quoteText(name)}`);
    at++;
    named.push(found);
    return found;
  }

  function parseFactor(): StlTerm {
    if (take('-')) return { op: '-', left: { op: 'number', value: 0 }, right: parseFactor() };
    if (take('abs')) return { op: 'abs', of: parseBracketed(parseTerm) };
    if (peek() === '(') return parseBracketed(parseTerm);
    if (/^\.?\d/.test(peek())) return { op: 'number', value: parseNumber() };
    const isCall = tokens.at(at + 1)?.word === '(';
    if (isCall && take('others')) return parseBracketed(() => ({ op: 'others', named }));
    const reading = isCall ? take(...SIGNAL_KINDS) : undefined;
    return { op: 'signal', reading: reading ?? 'value', tag: reading ? parseBracketed(parseTag) : parseTag() };
  }
  const parseTerm = (): StlTerm => parseLeftAssociative(() => parseLeftAssociative(parseFactor, '*', '/'), '+', '-');

  function parseInterval(): StlInterval {
    const start = at;
    const parseTime = (value = parseNumber()): number =>
      value * (UNITS.get(take(...UNITS.keys()) ?? '') ?? (value && failExpecting('a unit (ms, s, min, h or d)')));
    const [, from, , to] = [expect('['), parseTime(), expect(','), parseTime(), expect(']')];
    return from <= to ? [from, to] : fail('the interval ends before it starts', start);
  }

  /** Brackets hold a formula if there is a comparison inside them, and else a term. */
  function opensFormula(): boolean {
    for (let i = at, depth = 0; i < tokens.length; i++) {
      if (/^(?:[<>]|true$)/i.test(tokens[i].word)) return true;
      depth += Number(tokens[i].word === '(') - Number(tokens[i].word === ')');
      if (!depth) break;
    }
    return false;
  }

  function parseUnary(): StlFormula {
    if (take('true')) return { op: 'true' };
    if (take('not')) return { op: 'not', of: parseUnary() };
    const op = take('eventually', 'always');
    if (op) return { op, within: parseInterval(), of: parseUnary() };
    if (peek() === '(' && opensFormula()) return parseBracketed(parseFormula);
    const left = parseTerm();
    const sign = take('<', '>') ?? failExpecting('“<” or “>”');
    const right = parseTerm();
    return sign === '>' ? { op: '>', left, right } : { op: '>', left: right, right: left };
  }

  function parseUntil(): StlFormula {
    const left = parseUnary();
    return take('until') ? { op: 'until', within: parseInterval(), left, right: parseUntil() } : left;
  }
  const parseFormula = (): StlFormula => parseLeftAssociative(() => parseLeftAssociative(parseUntil, 'and'), 'or');

  const parsed = parseFormula();
  return at < tokens.length ? failExpecting('“and”, “or” or the end') : parsed;
}

export function checkTwinRule(name: string, text: string, tags: { name: string }[]): void {
  try {
    parseTwinRule(text, tags);
  } catch (error) {
    throw error instanceof InputError ? new InputError(`in the rule ${quoteText(name)}, ${error.message}`) : error;
  }
}
