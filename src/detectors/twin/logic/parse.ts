// Signal temporal logic, Eq. 5 of Balta et al., as text: `always[0, 60s] (drift(T1) < -1 and not Q1 > 90)`.
import { InputError } from '../../../model/errors';
import { DAY, HOUR, MINUTE, SECOND } from '../../../model/time';
import { quoteText } from '../../../model/format';

const SIGNAL_KINDS = ['value', 'residual', 'drift', 'change', 'jump'] as const;
export type SignalKind = (typeof SIGNAL_KINDS)[number];

export type StlTerm =
  | { op: 'number'; value: number }
  | { op: 'signal'; kind: SignalKind; tag: number }
  /** The largest residual among the tags that the rule does not name. */
  | { op: 'others'; named: number[] }
  | { op: 'abs'; of: StlTerm }
  /** Our addition: the largest size that a term has in the abnormal stretch that the sample is in. */
  | { op: 'peak'; of: StlTerm }
  | { op: '+' | '-' | '*' | '/'; left: StlTerm; right: StlTerm };

/** In milliseconds from now. */
export type StlInterval = [from: number, to: number];

export type StlFormula =
  | { op: 'true' }
  /** Our addition: the abnormal stretch that the sample is in is this long. */
  | { op: 'lasts'; between: StlInterval }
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
const NUMBER_START = /^\.?\d/;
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

/** A recursive descent parser. From loosest to tightest: `or`, `and`, `until`, the unary operators, `<` and `>`, sums, products. */
class RuleParser {
  private readonly tokens: { word: string; position: number }[];
  private next = 0;
  /** Every `others()` shares this list, so it also leaves out the tags that come after it. */
  private readonly namedTags: number[] = [];

  constructor(
    private readonly text: string,
    private readonly tagNames: string[],
  ) {
    this.tokens = Array.from(text.matchAll(TOKEN), (match) => ({ word: match[0], position: match.index }));
  }

  parse(): StlFormula {
    const formula = this.parseFormula();
    if (this.peek()) this.failExpecting('“and”, “or” or the end');
    return formula;
  }

  private parseFormula(): StlFormula {
    return this.parseLeftAssociative(['or'], () => this.parseLeftAssociative(['and'], () => this.parseUntil()));
  }

  private parseUntil(): StlFormula {
    const left = this.parseUnary();
    return this.take('until') ? { op: 'until', within: this.parseInterval(), left, right: this.parseUntil() } : left;
  }

  private parseUnary(): StlFormula {
    if (this.take('true')) return { op: 'true' };
    if (this.take('not')) return { op: 'not', of: this.parseUnary() };
    // Without its bracket it is the name of a tag.
    if (this.peek(1) === '[' && this.take('lasts')) return { op: 'lasts', between: this.parseInterval() };
    const op = this.take('eventually', 'always');
    if (op) return { op, within: this.parseInterval(), of: this.parseUnary() };
    if (this.peek() === '(' && this.opensFormula()) return this.parseBracketed(() => this.parseFormula());
    const left = this.parseTerm();
    const sign = this.take('<', '>') ?? this.failExpecting('“<” or “>”');
    const right = this.parseTerm();
    return sign === '>' ? { op: '>', left, right } : { op: '>', left: right, right: left };
  }

  /** Brackets hold a formula if there is a comparison or an interval inside them, and else a term. */
  private opensFormula(): boolean {
    let depth = 0;
    for (const { word } of this.tokens.slice(this.next)) {
      if (/^(?:[<>[]|true$)/i.test(word)) return true;
      if (word === '(') depth++;
      if (word === ')') depth--;
      if (depth === 0) break;
    }
    return false;
  }

  private parseInterval(): StlInterval {
    const start = this.next;
    this.expect('[');
    const from = this.parseDuration();
    this.expect(',');
    const to = this.parseDuration();
    this.expect(']');
    if (from > to) this.fail('the interval ends before it starts', start);
    return [from, to];
  }

  /** Only 0 needs no unit. */
  private parseDuration(): number {
    const value = this.parseNumber();
    const unit = UNITS.get(this.take(...UNITS.keys()) ?? '');
    if (!unit && value !== 0) this.failExpecting('a unit (ms, s, min, h or d)');
    return value * (unit ?? 0);
  }

  private parseTerm(): StlTerm {
    return this.parseLeftAssociative(['+', '-'], () => this.parseLeftAssociative(['*', '/'], () => this.parseFactor()));
  }

  private parseFactor(): StlTerm {
    if (this.take('-')) return { op: '-', left: { op: 'number', value: 0 }, right: this.parseFactor() };
    if (this.take('abs')) return { op: 'abs', of: this.parseBracketed(() => this.parseTerm()) };
    if (this.peek() === '(') return this.parseBracketed(() => this.parseTerm());
    if (NUMBER_START.test(this.peek())) return { op: 'number', value: this.parseNumber() };
    const isCall = this.peek(1) === '(';
    if (isCall && this.take('peak')) return { op: 'peak', of: this.parseBracketed(() => this.parseTerm()) };
    if (isCall && this.take('others')) return this.parseBracketed(() => ({ op: 'others', named: this.namedTags }));
    const kind = isCall ? this.take(...SIGNAL_KINDS) : undefined;
    if (kind) return { op: 'signal', kind, tag: this.parseBracketed(() => this.parseTag()) };
    return { op: 'signal', kind: 'value', tag: this.parseTag() };
  }

  private parseNumber(): number {
    if (!NUMBER_START.test(this.peek())) this.failExpecting('a number');
    return Number(this.tokens[this.next++].word);
  }

  private parseTag(): number {
    if (!/^["\p{L}_]/u.test(this.peek())) this.failExpecting('a tag or a number');
    const name = this.peek()
      .replace(/^"(.*)"$/s, '$1')
      .replaceAll('""', '"');
    let tag = this.tagNames.indexOf(name);
    if (tag < 0) tag = this.tagNames.findIndex((other) => other.toLowerCase() === name.toLowerCase());
    if (tag < 0) this.fail(`there is no tag ${quoteText(name)}`);
    this.next++;
    this.namedTags.push(tag);
    return tag;
  }

  private parseBracketed<T>(parseInner: () => T): T {
    this.expect('(');
    const inner = parseInner();
    this.expect(')');
    return inner;
  }

  private parseLeftAssociative<T>(ops: string[], parseOperand: () => T): T {
    let left = parseOperand();
    for (let op = this.take(...ops); op; op = this.take(...ops)) left = { op, left, right: parseOperand() } as T;
    return left;
  }

  /** An empty text stands for the end. */
  private peek(ahead = 0): string {
    return this.tokens.at(this.next + ahead)?.word ?? '';
  }

  /** Moves past the next token if it is one of these words, and gives that word. */
  private take<T extends string>(...words: readonly T[]): T | undefined {
    const taken = words.find((word) => word === this.peek().toLowerCase());
    if (taken) this.next++;
    return taken;
  }

  private expect(word: string): void {
    if (!this.take(word)) this.failExpecting(quoteText(word));
  }

  private failExpecting(wanted: string): never {
    const found = this.peek() ? `, not ${quoteText(this.peek())}` : '';
    return this.fail(`${wanted} is needed${found}`);
  }

  private fail(problem: string, token = this.next): never {
    throw new TwinRuleError(problem, this.tokens.at(token)?.position ?? this.text.length);
  }
}

export function parseTwinRule(text: string, tags: { name: string }[]): StlFormula {
  if (text.length > MAX_RULE_LENGTH)
    throw new TwinRuleError(`the rule passes its limit of ${MAX_RULE_LENGTH} characters`, MAX_RULE_LENGTH);
  return new RuleParser(
    text,
    tags.map(({ name }) => name),
  ).parse();
}

export function checkTwinRule(name: string, text: string, tags: { name: string }[]): void {
  try {
    parseTwinRule(text, tags);
  } catch (error) {
    throw error instanceof InputError ? new InputError(`in the rule ${quoteText(name)}, ${error.message}`) : error;
  }
}
