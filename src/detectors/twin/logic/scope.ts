// What a rule speaks of: the signals that it reads, and how far it looks ahead.
import type { Formula, Term } from './parse';

export interface Scope {
  signals: Extract<Term, { op: 'signal' }>[];
  /** In milliseconds. */
  horizon: number;
}

export function findScope(part: Formula | Term): Scope {
  const inner = ('of' in part ? [part.of] : 'left' in part ? [part.left, part.right] : []).map(findScope);
  return {
    signals: part.op === 'signal' ? [part] : inner.flatMap(({ signals }) => signals),
    horizon: ('within' in part ? part.within[1] : 0) + Math.max(0, ...inner.map(({ horizon }) => horizon)),
  };
}
