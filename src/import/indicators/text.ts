// One indicator a line, with remarks, as feeds publish them and people paste them.
import type { Indicator } from '../../model/indicators';
import { distinct } from '../../table/sets';
import type { FileHead, FileLayout } from '../layouts/layout';
import { splitBlob } from '../split/chunks';
import { LineSplitter } from '../split/lines';
import type { IndicatorListFormat, IndicatorListReader } from './format';
import {
  findIndicators,
  isDefanged,
  isInternalIndicator,
  looksLikeDevice,
  parseIndicator,
  splitIndicatorWords,
  stripComment,
} from './parse';
import { hasHeader } from './table';

const SAMPLE_LINES = 200;
/** A bullet or a number, then perhaps a label such as `C2 server:`. */
const LEAD_IN = /^(?:[-*•]\s+|\d{1,4}[.)]\s+)?(?:[\p{L}\d -]{1,30}:\s+)?/u;
const TIME_OF_DAY = /\d:\d\d|^1\d{9}(?:\d{3}|\.\d+)?$/;

/** A line of a log or a flow may start with an address too, but goes on to a time, to numbers or to another end. */
function isIndicatorLine(line: string): boolean {
  const [first = '', ...rest] = splitIndicatorWords(line.replace(LEAD_IN, ''));
  const notes = rest.filter((word) => !parseIndicator(word));
  const hasOtherEnd = notes.length > 0 && rest.some((word) => parseIndicator(word)?.type === 'address');
  const hasNumbers = notes.filter((word) => /^[\d.]+$/.test(word)).length > 2;
  return Boolean(parseIndicator(first)) && !hasOtherEnd && !hasNumbers && !notes.some((word) => TIME_OF_DAY.test(word));
}

/** As in a hosts file, unless the address is one that blocks the name. */
function namesDevice(line: string): boolean {
  const [first, second = ''] = splitIndicatorWords(line);
  return (
    findIndicators(line)[0].value === first && parseIndicator(first)?.type === 'address' && looksLikeDevice(second)
  );
}

/** `plc1.plant.example`, `plc2.plant.example` and so on. */
function areSiblings(indicators: Indicator[]): boolean {
  const parents = indicators.map(({ type, value }) => (type === 'domain' ? value.replace(/^[^.]+\./, '') : ''));
  return parents.length > 2 && parents[0].includes('.') && distinct(parents).length === 1;
}

function classifyText(head: FileHead, layout: FileLayout): IndicatorListReader['isList'] {
  const lines = head.lines.map(stripComment).filter(Boolean).slice(0, SAMPLE_LINES);
  const naming = lines.filter((line) => findIndicators(line).length);
  const entries = naming.filter(isIndicatorLine);
  // Headings and damaged lines may stand among them.
  if (!entries.length || 3 * entries.length < lines.length || entries.length < 0.8 * naming.length) return 'no';
  if (entries.some(isDefanged)) return 'yes';
  if (layout.fields.length > 1 && hasHeader(head, layout)) return 'no';
  const named = entries.map(findIndicators);
  // A note may give a contact or a link.
  if (2 * entries.length <= lines.length && named.flat().every(({ type }) => type === 'mailbox' || type === 'url'))
    return 'no';
  const internal = named.filter((indicators) => indicators.some(isInternalIndicator));
  const mayBeDevices = areSiblings(named.flat()) || 2 * entries.filter(namesDevice).length > entries.length;
  if (2 * internal.length <= named.length) return mayBeDevices ? 'maybe' : 'yes';
  // Beside a name, or under a heading, an internal address is a device's.
  return lines.every((line) => splitIndicatorWords(line).length === 1 && isIndicatorLine(line)) ? 'maybe' : 'no';
}

/** `findEntry` gives the part of a line that holds its indicators, or nothing if the line is no record. */
export function createLineReader(head: FileHead, findEntry: (line: string) => string): IndicatorListReader['read'] {
  return (builder, afterChunk) => {
    const splitter = new LineSplitter((line, place) => {
      const text = findEntry(line);
      if (text) builder.tally.note(builder.add(findIndicators(text), text), place.line);
    }, head.newline);
    return splitBlob(head.blob, head.start, splitter, afterChunk);
  };
}

export const detectTextList: IndicatorListFormat = (head, layout) => {
  const isStructured = layout.id !== 'csv' && layout.fields.length > 0;
  return {
    format: 'text',
    isList: isStructured ? 'no' : classifyText(head, layout),
    objection: isStructured ? 'none of its fields holds indicators' : undefined,
    read: createLineReader(head, stripComment),
  };
};
