// A spreadsheet runs a cell that starts like a formula. Where it expects semicolons or tabs, it ignores a CSV file's
// quotes, so each of those and each line break inside our cell starts a cell of its own.
const CELL_START = String.raw`(?<=^|[;\t\r\n])`;
const FORMULA = String.raw`(?=['" ]*[=+\-@＝＋－＠]|(?<=^'?)'*[\t\r])`;
const UNGUARDED = new RegExp(CELL_START + FORMULA, 'g');
const GUARDED = new RegExp(`${CELL_START}'${FORMULA}`, 'g');
const NEGATIVE_NUMBER = /^-[\d.]+$/;

/** Puts a quote before whatever a spreadsheet could take for a formula, so that it stays text. */
export const guardFormulas = (cell: string): string =>
  NEGATIVE_NUMBER.test(cell) ? cell : cell.replace(UNGUARDED, "'");

/** Undoes `guardFormulas`. */
export const unguardFormulas = (cell: string): string => cell.replace(GUARDED, '');
