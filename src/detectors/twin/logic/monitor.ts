// Robustness: by how much a formula holds at each sample. It holds where that is above 0.
// Every operator takes one pass over the trace, whatever its window (Donzé, Ferrère and Maler, 2013).
import type { Formula, Interval, Reading, Term } from './parse';

export interface Trace {
  length: number;
  /** Milliseconds between samples. */
  step: number;
  signal(reading: Reading, tag: number): Float32Array;
  /** The size of the largest residual, leaving out these tags. */
  others(named: number[]): Float32Array;
}

const ARITHMETIC = {
  '+': (a: number, b: number) => a + b,
  '-': (a: number, b: number) => a - b,
  '*': (a: number, b: number) => a * b,
  '/': (a: number, b: number) => a / b,
};

const combined = (a: Float32Array, b: Float32Array, how: (a: number, b: number) => number): Float32Array =>
  a.map((value, i) => how(value, b[i]));
const negated = (values: Float32Array): Float32Array => values.map((value) => -value);

function evaluate(term: Term, trace: Trace): Float32Array {
  if (term.op === 'number') return new Float32Array(trace.length).fill(term.value);
  if (term.op === 'signal') return trace.signal(term.reading, term.tag);
  if (term.op === 'others') return trace.others(term.named);
  if (term.op === 'abs') return evaluate(term.of, trace).map(Math.abs);
  return combined(evaluate(term.left, trace), evaluate(term.right, trace), ARITHMETIC[term.op]);
}

/** At each sample, the highest of the values from `from` to `to` samples ahead. The queue holds those that may yet be it. */
export function highest(values: Float32Array, from: number, to: number): Float32Array {
  const [tops, queue] = [new Float32Array(values.length).fill(-Infinity), new Uint32Array(values.length)];
  for (let now = values.length - 1 - from, head = 0, tail = 0; now >= 0 && from <= to; now--) {
    while (tail > head && values[queue[tail - 1]] <= values[now + from]) tail--;
    queue[tail++] = now + from;
    if (queue[head] > now + to) head++;
    tops[now] = values[queue[head]];
  }
  return tops;
}

const lowest = (values: Float32Array, from: number, to: number): Float32Array =>
  negated(highest(negated(values), from, to));

/** The left holds up to the window, and from there until the right does, which is within the window. */
function until(left: Float32Array, right: Float32Array, from: number, to: number): Float32Array {
  const unbounded = new Float32Array(left.length + 1).fill(-Infinity);
  for (let i = left.length - 1; i >= 0; i--) unbounded[i] = Math.max(right[i], Math.min(left[i], unbounded[i + 1]));
  const before = lowest(left, 0, from - 1);
  return highest(right, from, to).map((value, i) =>
    Math.min(value, before[i], unbounded[Math.min(left.length, i + from)]),
  );
}

export function robustness(formula: Formula, trace: Trace): Float32Array {
  const of = (part: Formula): Float32Array => robustness(part, trace);
  const samples = ([from, to]: Interval): Interval => [Math.round(from / trace.step), Math.round(to / trace.step)];
  switch (formula.op) {
    case 'true':
      return new Float32Array(trace.length).fill(Infinity);
    case '>':
      // 0 / 0 speaks neither for nor against.
      return combined(evaluate(formula.left, trace), evaluate(formula.right, trace), (a, b) => a - b || 0);
    case 'not':
      return negated(of(formula.of));
    case 'and':
    case 'or':
      return combined(of(formula.left), of(formula.right), formula.op === 'and' ? Math.min : Math.max);
    case 'eventually':
      return highest(of(formula.of), ...samples(formula.within));
    case 'always':
      return lowest(of(formula.of), ...samples(formula.within));
    case 'until':
      return until(of(formula.left), of(formula.right), ...samples(formula.within));
  }
}
