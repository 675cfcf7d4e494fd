import type { InputFile } from '../input-file';
import type { SheetRow } from './sheet';

const COVER_NAME = /^\W*(read\W?me|about|cover|help|instructions|legend|notes)\b/i;
const TIME = /\d[-/.]\d\d?[-/.]\d|\d:\d\d|^\d{10}/;
const IPV4 = /^\d{1,3}(\.\d{1,3}){3}\b/;
/** Fewer are a label and its value, such as the date of the export. */
const MIN_EVENT_CELLS = 3;
/** A longer table that cannot be read is a loss, whatever it holds. */
const MAX_ROWS = 40;

const isRecord = ({ cells }: SheetRow): boolean =>
  cells.some((cell) => IPV4.test(cell) || (cells.length >= MIN_EVENT_CELLS && TIME.test(cell)));

/** In a cover, a legend or a table of totals, most rows have neither a device's address nor an event's time. */
export function detectCoverSheet(name: string, rows: SheetRow[]): InputFile['cover'] {
  const isNamedSo = COVER_NAME.test(name);
  if ((!isNamedSo && rows.length > MAX_ROWS) || 2 * rows.filter(isRecord).length >= rows.length) return undefined;
  return isNamedSo ? 'certain' : 'likely';
}
