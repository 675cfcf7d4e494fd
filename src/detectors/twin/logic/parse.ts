// Signal temporal logic, Eq. 5 of Balta et al., as text: `always[0, 60s] (drift(T1) < -1 and not Q1 > 90)`.
import { InputError } from '../../../model/errors';
import { DAY, HOUR, MINUTE, SECOND } from '../../../model/time';
import { quoted } from '../../../model/words';

const READINGS = ['value', 'residual', 'drift', 'change'] as const;
export type Reading = (typeof READINGS)[number];

export type Term =
  | { op: 'number'; value: number }
  | { op: 'signal'; reading: Reading; tag: number }
  /** The largest residual among the tags that the rule does not name. */
  | { op: 'others'; named: number[] }
  | { op: 'abs'; of: Term }
  | { op: '+' | '-' | '*' | '/'; left: Term; right: Term };

/** In milliseconds from now. */
export type Interval = [from: number, to: number];

export type Formula =
  | { op: 'true' }
  | { op: '>'; left: Term; right: Term }
  | { op: 'not'; of: Formula }
  | { op: 'and' | 'or'; left: Formula; right: Formula }
  | { op: 'eventually' | 'always'; within: Interval; of: Formula }
  | { op: 'until'; within: Interval; left: Formula; right: Formula };

export class RuleError extends InputError {
  constructor(
    problem: string,
    readonly position: number,
  ) {
    super(`at character ${position + 1}, ${problem}`);
  }
}

export const LONGEST_RULE = 2000;
const TOKEN = /\d+\.?\d*(?:e[-+]?\d+)?|\.\d+|[\p{L}_][\p{L}\p{N}_.]*|"(?:[^"]|"")*"|[<>]=?|\S/gu;
const UNITS = new Map(Object.entries({ ms: 1, s: SECOND, min: MINUTE, h: HOUR, d: DAY }));
const WORDS = ['not', 'and', 'or', 'until', 'eventually', 'always', 'true', 'abs', ...READINGS];

/** A tag's name as a rule must spell it. */
export const spelledTag = (name: string): string =>
  /^[\p{L}_][\p{L}\p{N}_.]*$/u.test(name) && !WORDS.includes(name.toLowerCase())
    ? name
    : `"${name.replaceAll('"', '""')}"`;

/** In the largest unit that divides it. */
export function spellDuration(milliseconds: number): string {
  const whole = Math.ceil(milliseconds);
  const [unit, size] = [...UNITS].findLast(([, length]) => whole % length === 0) ?? ['ms', 1];
  return `${whole / size}${unit}`;
}

export function parseRule(text: string, known: { name: string }[]): Formula {
  const tags = known.map(({ name }) => name);
  if (text.length > LONGEST_RULE)
    throw new RuleError(`the rule passes its limit of ${LONGEST_RULE} characters`, LONGEST_RULE);
  const tokens = Array.from(text.matchAll(TOKEN), ({ 0: word, index }) => ({ word, index }));
  let at = 0;
  const named: number[] = [];
  const peek = (): string => tokens.at(at)?.word ?? '';
  const take = <T extends string>(...words: readonly T[]): T | undefined =>
    words.find((word) => word === peek().toLowerCase() && ++at);
  const fail = (problem: string, token = at): never => {
    throw new RuleError(problem, tokens.at(token)?.index ?? text.length);
  };
  const miss = (wanted: string): never => fail(`${wanted} is needed${peek() ? `, not ${quoted(peek())}` : ''}`);
  const need = (word: string): string => take(word) ?? miss(quoted(word));
  const number = (): number => (/^\.?\d/.test(peek()) ? Number(tokens[at++].word) : miss('a number'));
  const bracketed = <T>(inner: () => T): T => [need('('), inner(), need(')')][1] as T;

  function chain<T, O extends string>(operand: () => T, ...ops: O[]): T {
    let left = operand();
    for (let op; (op = take(...ops));) left = { op, left, right: operand() } as T;
    return left;
  }

  function tag(): number {
    if (!/^["\p{L}_]/u.test(peek())) miss('a tag or a number');
    const name = peek()
      .replace(/^"(.*)"$/s, '$1')
      .replaceAll('""', '"');
    const found = tags.includes(name)
      ? tags.indexOf(name)
      : tags.findIndex((other) => other.toLowerCase() === name.toLowerCase());
    if (found < 0) fail(`there is no tag ${quoted(name)}`);
    at++;
    named.push(found);
    return found;
  }

  function factor(): Term {
    if (take('-')) return { op: '-', left: { op: 'number', value: 0 }, right: factor() };
    if (take('abs')) return { op: 'abs', of: bracketed(term) };
    if (peek() === '(') return bracketed(term);
    if (/^\.?\d/.test(peek())) return { op: 'number', value: number() };
    const isCall = tokens.at(at + 1)?.word === '(';
    if (isCall && take('others')) return bracketed(() => ({ op: 'others', named }));
    const reading = isCall ? take(...READINGS) : undefined;
    return { op: 'signal', reading: reading ?? 'value', tag: reading ? bracketed(tag) : tag() };
  }
  const term = (): Term => chain(() => chain(factor, '*', '/'), '+', '-');

  function interval(): Interval {
    const start = at;
    const time = (value = number()): number =>
      value * (UNITS.get(take(...UNITS.keys()) ?? '') ?? (value && miss('a unit (ms, s, min, h or d)')));
    const [, from, , to] = [need('['), time(), need(','), time(), need(']')];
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

  function unary(): Formula {
    if (take('true')) return { op: 'true' };
    if (take('not')) return { op: 'not', of: unary() };
    const op = take('eventually', 'always');
    if (op) return { op, within: interval(), of: unary() };
    if (peek() === '(' && opensFormula()) return bracketed(formula);
    const [left, sign, right] = [term(), take('<', '>') ?? miss('“<” or “>”'), term()];
    return sign === '>' ? { op: '>', left, right } : { op: '>', left: right, right: left };
  }

  function until(): Formula {
    const left = unary();
    return take('until') ? { op: 'until', within: interval(), left, right: until() } : left;
  }
  const formula = (): Formula => chain(() => chain(until, 'and'), 'or');

  const parsed = formula();
  return at < tokens.length ? miss('“and”, “or” or the end') : parsed;
}

export function checkRule(name: string, text: string, tags: { name: string }[]): void {
  try {
    parseRule(text, tags);
  } catch (error) {
    throw error instanceof InputError ? new InputError(`in the rule ${quoted(name)}, ${error.message}`) : error;
  }
}
