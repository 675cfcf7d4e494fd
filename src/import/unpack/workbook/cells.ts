// What a cell's value means: ECMA-376 part 1, sections 18.3.1.4 (cells), 18.4 (strings) and 18.8.30 (number formats).
import { DAY, formatIsoTime } from '../../../model/time';
import { createDamagedWorkbookError, decodeEntities, findElements, scanXml, type XmlAttributes } from './xml';

/** What all of a workbook's sheets share. */
export interface CellContext {
  strings: string[];
  /** For each style, whether it shows a number as a date or a time. */
  dateStyles: boolean[];
  is1904: boolean;
}

const BUILT_IN_DATE_FORMATS = [
  [14, 22],
  [27, 36],
  [45, 47],
  [50, 58],
  [71, 81],
];
/** Quoted text, escaped and padding characters, and colours and locales in brackets. */
const FORMAT_LITERALS = /"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]/gi;
const EPOCH_1900 = Date.UTC(1899, 11, 30);
const EPOCH_1904 = Date.UTC(1904, 0, 1);
/** The serial number of the year 10000. */
const END_OF_DATES = 2_958_466;

export async function readDateStyles(styles: Blob): Promise<boolean[]> {
  const formats = await findElements(styles, 'numFmt', 'numFmts');
  const codes = new Map(formats.map(({ numFmtId, formatCode = '' }) => [numFmtId, decodeEntities(formatCode)]));
  return (await findElements(styles, 'xf', 'cellXfs')).map(({ numFmtId }) => {
    const code = codes.get(numFmtId);
    if (code !== undefined) return /[dmyhs]/i.test(code.replace(FORMAT_LITERALS, ''));
    return BUILT_IN_DATE_FORMATS.some(([first, last]) => Number(numFmtId) >= first && Number(numFmtId) <= last);
  });
}

/** Gathers the text of a cell or of a shared string, without its formula or its phonetic hints. */
export class ValueCollector {
  private value = '';
  private isInValue = false;
  private isInHint = false;

  open(name: string): void {
    if (name === 'rPh') this.isInHint = true;
    this.isInValue = (name === 'v' || name === 't') && !this.isInHint;
  }

  close(name: string): void {
    if (name === 'rPh') this.isInHint = false;
    this.isInValue = false;
  }

  add(text: string): void {
    if (this.isInValue) this.value += text;
  }

  /** Control characters are stored as `_x000D_`. */
  take(): string {
    const { value } = this;
    this.value = '';
    return value.replace(/_x([\da-f]{4})_/gi, (_, code: string) => String.fromCharCode(parseInt(code, 16))).trim();
  }
}

export async function readSharedStrings(part: Blob, afterChunk: () => Promise<void> | void): Promise<string[]> {
  const strings: string[] = [];
  const collector = new ValueCollector();
  const close = (name: string): void => {
    collector.close(name);
    if (name === 'si') strings.push(collector.take());
  };
  await scanXml(part, { open: (name) => collector.open(name), text: (text) => collector.add(text), close }, afterChunk);
  return strings;
}

export function formatCell(
  value: string,
  { t: type = 'n', s: style = '0' }: XmlAttributes,
  context: CellContext,
): string {
  if (value === '' || type === 'e') return '';
  if (type === 'b') return String(value === '1');
  if (type === 's') {
    const shared = context.strings[Number(value)] as string | undefined;
    if (shared === undefined) throw createDamagedWorkbookError();
    return shared;
  }
  const number = Number(value);
  if (type !== 'n' || Number.isNaN(number)) return value;
  const isDate = context.dateStyles[Number(style)] && number >= 0 && number < END_OF_DATES;
  return isDate ? formatDate(number, context.is1904) : String(number);
}

/** A sheet's dates have no zone, and a time of day alone is stored as a date before 1905. */
function formatDate(serial: number, is1904: boolean): string {
  const millis = (is1904 ? EPOCH_1904 : EPOCH_1900) + Math.round(serial * DAY);
  const [date, time] = formatIsoTime(millis).slice(0, -1).split('T');
  if (date < '1905') return time;
  return time === '00:00:00.000' ? date : `${date} ${time}`;
}
