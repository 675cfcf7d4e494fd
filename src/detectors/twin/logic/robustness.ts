// Robustness: by how much a formula holds at each sample. It holds where that is above 0.
// Every operator takes one pass over the trace, whatever its window (Donzé, Ferrère and Maler, 2013).
import type { StlFormula, StlInterval, SignalKind, StlTerm } from './parse';

export interface SignalTrace {
  length: number;
  /** Milliseconds between samples. */
  step: number;
  getSignal(kind: SignalKind, tag: number): Float32Array;
  /** The size of the largest residual, leaving out these tags. */
  getLargestOtherResidual(named: number[]): Float32Array;
}

export interface RuleTrace extends SignalTrace {
  /** For each sample, how many samples the abnormal stretch that it is in has. 0 for a normal one. */
  stretchLengths: Float32Array;
  /** For each sample, the largest size of these values in the abnormal stretch that it is in. Its own, for a normal one. */
  findPeaks(values: Float32Array): Float32Array;
}

const ARITHMETIC = {
  '+': (a: number, b: number) => a + b,
  '-': (a: number, b: number) => a - b,
  '*': (a: number, b: number) => a * b,
  '/': (a: number, b: number) => a / b,
};

const combine = (a: Float32Array, b: Float32Array, operate: (a: number, b: number) => number): Float32Array =>
  a.map((value, i) => operate(value, b[i]));
const negate = (values: Float32Array): Float32Array => values.map((value) => -value);

function evaluate(term: StlTerm, trace: RuleTrace): Float32Array {
  if (term.op === 'number') return new Float32Array(trace.length).fill(term.value);
  if (term.op === 'signal') return trace.getSignal(term.kind, term.tag);
  if (term.op === 'others') return trace.getLargestOtherResidual(term.named);
  if (term.op === 'abs') return evaluate(term.of, trace).map(Math.abs);
  if (term.op === 'peak') return trace.findPeaks(evaluate(term.of, trace));
  return combine(evaluate(term.left, trace), evaluate(term.right, trace), ARITHMETIC[term.op]);
}

/** At each sample, the highest of the values from `from` to `to` samples ahead. The queue holds the candidates. */
export function computeSlidingMax(values: Float32Array, from: number, to: number): Float32Array {
  const maxima = new Float32Array(values.length).fill(-Infinity);
  const queue = new Uint32Array(values.length);
  for (let now = values.length - 1 - from, head = 0, tail = 0; now >= 0 && from <= to; now--) {
    while (tail > head && values[queue[tail - 1]] <= values[now + from]) tail--;
    queue[tail++] = now + from;
    if (queue[head] > now + to) head++;
    maxima[now] = values[queue[head]];
  }
  return maxima;
}

const computeSlidingMin = (values: Float32Array, from: number, to: number): Float32Array =>
  negate(computeSlidingMax(negate(values), from, to));

/** The left holds up to the window, and from there until the right does, which is within the window. */
function evaluateUntil(left: Float32Array, right: Float32Array, from: number, to: number): Float32Array {
  const unbounded = new Float32Array(left.length + 1).fill(-Infinity);
  for (let i = left.length - 1; i >= 0; i--) unbounded[i] = Math.max(right[i], Math.min(left[i], unbounded[i + 1]));
  const before = computeSlidingMin(left, 0, from - 1);
  return computeSlidingMax(right, from, to).map((value, i) =>
    Math.min(value, before[i], unbounded[Math.min(left.length, i + from)]),
  );
}

export function computeRobustness(formula: StlFormula, trace: RuleTrace): Float32Array {
  const evaluatePart = (part: StlFormula): Float32Array => computeRobustness(part, trace);
  const toSamples = ([from, to]: StlInterval): StlInterval => [
    Math.round(from / trace.step),
    Math.round(to / trace.step),
  ];
  switch (formula.op) {
    case 'true':
      return new Float32Array(trace.length).fill(Infinity);
    case 'lasts': {
      const [shortest, longest] = toSamples(formula.between);
      return trace.stretchLengths.map((length) => (length >= shortest && length <= longest ? 1 : -1));
    }
    case '>':
      // 0 / 0 counts neither for nor against.
      return combine(evaluate(formula.left, trace), evaluate(formula.right, trace), (a, b) => a - b || 0);
    case 'not':
      return negate(evaluatePart(formula.of));
    case 'and':
    case 'or':
      return combine(
        evaluatePart(formula.left),
        evaluatePart(formula.right),
        formula.op === 'and' ? Math.min : Math.max,
      );
    case 'eventually':
      return computeSlidingMax(evaluatePart(formula.of), ...toSamples(formula.within));
    case 'always':
      return computeSlidingMin(evaluatePart(formula.of), ...toSamples(formula.within));
    case 'until':
      return evaluateUntil(evaluatePart(formula.left), evaluatePart(formula.right), ...toSamples(formula.within));
  }
}
