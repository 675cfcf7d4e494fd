/* eslint-disable no-control-regex -- these are what it removes */

/** A terminal's colour and cursor codes, also as rsyslog spells them, and its titles and links. */
const TERMINAL_CODE = /\x1b\[[0-?]*[ -/]*[@-~]|#033\[[\d;]*[mK]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|\x1b\(B/g;
/** A table's cell is trimmed, which takes the ESC from a code at its start. */
const TRIMMED_CODE = /^\[[\d;]*m/;
/** Controls other than white space, and the invisible marks that turn or hide text. Joiners are part of some scripts. */
const INVISIBLE = /[\0-\x08\x0e-\x1f\x7f-\x9f\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]/g;
const PLAIN = /^[ -"$-~]*$/;

/** A cell's text as it would be seen, so that one name has one spelling. The original row keeps every byte. */
export function cleanText(cell: string): string {
  if (PLAIN.test(cell)) return cell.trim();
  const uncoloured = cell.replace(TERMINAL_CODE, '');
  const text = uncoloured === cell ? cell : uncoloured.replace(TRIMMED_CODE, '');
  return text.replace(INVISIBLE, '').normalize().trim();
}
