import fc from 'fast-check';
import { expect, test } from 'vitest';
import { computeRobustness } from './robustness';
import { parseTwinRule } from './parse';

const TAGS = ['a', 'b', 'flow rate'];
const parse = (text) =>
  parseTwinRule(
    text,
    TAGS.map((name) => ({ name })),
  );
const createTrace = (columns) => ({
  length: columns[0].length,
  step: 1000,
  getSignal: (_, tag) => Float32Array.from(columns[tag]),
});
const listRange = (from, to) => Array.from({ length: Math.max(0, to - from + 1) }, (_, i) => from + i);

/** Each formula comes with its text, and with its meaning at one time, straight from the definition. */
const { formula } = fc.letrec((tie) => {
  const window = fc.tuple(fc.nat(6), fc.nat(6)).map(([from, length]) => [from, from + length]);
  const until =
    ([from, to], left, right) =>
    (x, t) =>
      Math.max(
        ...listRange(t + from, Math.min(t + to, x[0].length - 1)).map((then) =>
          Math.min(right(x, then), ...listRange(t, then - 1).map((before) => left(x, before))),
        ),
      );
  const always = () => Infinity;
  const inner = tie('formula');
  return {
    formula: fc.oneof(
      { maxDepth: 4, depthSize: 'large' },
      fc
        .tuple(fc.nat(1), fc.integer({ min: -3, max: 3 }))
        .map(([tag, bar]) => ({ text: `${TAGS[tag]} > ${bar}`, at: (x, t) => x[tag][t] - bar })),
      inner.map(({ text, at }) => ({ text: `not (${text})`, at: (x, t) => -at(x, t) })),
      fc
        .tuple(inner, inner)
        .map(([p, q]) => ({ text: `(${p.text}) and (${q.text})`, at: (x, t) => Math.min(p.at(x, t), q.at(x, t)) })),
      fc
        .tuple(inner, inner)
        .map(([p, q]) => ({ text: `(${p.text}) or (${q.text})`, at: (x, t) => Math.max(p.at(x, t), q.at(x, t)) })),
      fc
        .tuple(window, inner, inner)
        .map(([w, p, q]) => ({ text: `(${p.text}) until[${w[0]}s, ${w[1]}s] (${q.text})`, at: until(w, p.at, q.at) })),
      fc
        .tuple(window, inner)
        .map(([w, p]) => ({ text: `eventually[${w[0]}s, ${w[1]}s] (${p.text})`, at: until(w, always, p.at) })),
      fc.tuple(window, inner).map(([w, p]) => ({
        text: `always[${w[0]}s, ${w[1]}s] (${p.text})`,
        at: (x, t) => -until(w, always, (...at) => -p.at(...at))(x, t),
      })),
    ),
  };
});

test('the monitor agrees with the definition', () => {
  const samples = fc.array(fc.tuple(fc.integer({ min: -5, max: 5 }), fc.integer({ min: -5, max: 5 })), {
    minLength: 1,
    maxLength: 14,
  });
  fc.assert(
    fc.property(formula, samples, ({ text, at }, rows) => {
      const columns = [0, 1].map((tag) => rows.map((row) => row[tag]));
      expect(Array.from(computeRobustness(parse(text), createTrace(columns)), (value) => value + 0)).toEqual(
        rows.map((_, t) => at(columns, t) + 0),
      );
    }),
    { seed: 1, numRuns: 1500 },
  );
});

test('arithmetic and logic bind as usual', () => {
  const evaluate = (text) => computeRobustness(parse(text), createTrace([[2], [-3], [10]]))[0];
  expect(
    ['(a + 1) * 2 - abs(b) > -1', '"Flow rate" / a < 1 + a * 3', 'a > 0 or b > 0 and a > 9', 'not a > 0 and b < 0'].map(
      evaluate,
    ),
  ).toEqual([4, 2, 2, -2]);
});

test('“lasts” holds in the stretches of that length, and is a tag’s name without its bracket', () => {
  const trace = { ...createTrace([[1, 1, 1, 1, 1, 1]]), stretchLengths: Float32Array.of(2, 2, 0, 3, 3, 3) };
  expect([...computeRobustness(parse('(lasts[1s, 2s]) and a > 0'), trace)]).toEqual([1, 1, -1, -1, -1, -1]);
  expect(parseTwinRule('lasts > 1', [{ name: 'lasts' }]).left).toMatchObject({ op: 'signal', tag: 0 });
});

test.each([
  ['a > ', 'at character 5, a tag or a number is needed'],
  ['a > 1 and c < 2', 'at character 11, there is no tag “c”'],
  ['always[0, 5] a > 1', 'at character 12, a unit (ms, s, min, h or d) is needed, not “]”'],
  ['always[9s, 5s] a > 1', 'at character 7, the interval ends before it starts'],
  ['(a > 1', 'at character 7, “)” is needed'],
  ['('.repeat(5000), 'limit of 2000 characters'],
])('%s says where it is wrong', (text, message) => expect(() => parse(text)).toThrow(message));
