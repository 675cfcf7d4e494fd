// A rule's scope: the signals that it reads, and how far it looks ahead.
import type { StlFormula, StlTerm } from './parse';

export interface FormulaScope {
  signals: Extract<StlTerm, { op: 'signal' }>[];
  /** In milliseconds. */
  horizon: number;
}

function listOperands(part: StlFormula | StlTerm): (StlFormula | StlTerm)[] {
  if ('of' in part) return [part.of];
  return 'left' in part ? [part.left, part.right] : [];
}

export function findFormulaScope(part: StlFormula | StlTerm): FormulaScope {
  const inner = listOperands(part).map(findFormulaScope);
  return {
    signals: part.op === 'signal' ? [part] : inner.flatMap(({ signals }) => signals),
    horizon: ('within' in part ? part.within[1] : 0) + Math.max(0, ...inner.map(({ horizon }) => horizon)),
  };
}
