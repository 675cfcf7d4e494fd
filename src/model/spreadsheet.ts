// A spreadsheet runs a cell that starts like a formula. Where it expects semicolons or tabs, it ignores a CSV file's
// quotes, so each of those and each line break inside our cell starts a cell of its own.
const CELL_START = String.raw`(?<=^|[;\t\r\n])`;
const FORMULA = String.raw`(?=['" ]*[=+\-@＝＋－＠]|(?<=^'?)'*[\t\r])`;
const UNGUARDED = new RegExp(CELL_START + FORMULA, 'g');
const GUARDED = new RegExp(`${CELL_START}'${FORMULA}`, 'g');
/** A quick test that rules out nearly every cell. */
const MAY_HOLD_FORMULA = /^\W|[;\t\r\n]/;
const NEGATIVE_NUMBER = /^-[\d.]+$/;

/** Puts a quote before whatever a spreadsheet could take for a formula, so that it stays text. */
export const guardFormulas = (cell: string): string =>
  MAY_HOLD_FORMULA.test(cell) && !NEGATIVE_NUMBER.test(cell) ? cell.replace(UNGUARDED, "'") : cell;

/** Undoes `guardFormulas`. */
export const unguardFormulas = (cell: string): string => cell.replace(GUARDED, '');
