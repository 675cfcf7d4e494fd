// What a rule speaks of: the signals that it reads, and how far it looks ahead.
import type { StlFormula, StlTerm } from './parse';

export interface FormulaScope {
  signals: Extract<StlTerm, { op: 'signal' }>[];
  /** In milliseconds. */
  horizon: number;
}

export function findFormulaScope(part: StlFormula | StlTerm): FormulaScope {
  const inner = ('of' in part ? [part.of] : 'left' in part ? [part.left, part.right] : []).map(findFormulaScope);
  return {
    signals: part.op === 'signal' ? [part] : inner.flatMap(({ signals }) => signals),
    horizon: ('within' in part ? part.within[1] : 0) + Math.max(0, ...inner.map(({ horizon }) => horizon)),
  };
}
