// IBM's Log Event Extended Format, versions 1 and 2.
import { Cells } from '../../table/cells';
import type { AlertFormat } from '../alerts/format';
import { toKeys, type RecordFields } from '../fields';
import type { LineSyntax } from '../layouts/lines';
import { includesCell } from '../split/bytes';
import { learnOutlinedShape } from '../split/line-template';
import type { LineOutline } from '../split/outline';
import { cefFormat } from './cef';
import { addPairs, definePairs, outlineHeader, outlinePairs, splitHeader } from './key-values';
import { parseSyslogHeader } from './syslog';

const SPACE = 32;
const COLON = 58;
const START = /LEEF: ?[12]\.\d\|/;
const HEADER = ['', 'vendor', 'product', '', 'eventId'];
/** Version 2 may name its separator, as a character or in hexadecimal. */
const SEPARATOR = /^(?:0?x([\da-f]{2,4})|([^|]))?\|/i;
/** The usual ones, which no key and no escape holds. Lines with others are parsed. */
const OUTLINED_SEPARATORS = '\t^|;,';

/** What follows the header: its pairs, their separator, and the pattern that precedes each value. */
function findAttributes(rest: string): { attributes: string; separator: string; key: RegExp } {
  const [declared = '', hex, character] = SEPARATOR.exec(rest) ?? [];
  const stated = hex ? String.fromCharCode(parseInt(hex, 16)) : (character ?? '\t');
  const attributes = rest.slice(declared.length);
  // Some senders separate with spaces whatever they declare.
  const separator = attributes.includes(stated) ? stated : ' ';
  const escaped = `\\u${separator.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return { attributes, separator, key: new RegExp(`(?:^|${escaped})([\\w.-]+)=`, 'g') };
}

export const leefSyntax: LineSyntax = {
  id: 'leef',
  rejectionReason: 'it is not a whole LEEF line',
  parse(line) {
    const start = line.search(START);
    const parts = start < 0 ? undefined : splitHeader(line.slice(start), HEADER.length);
    if (!parts) return undefined;
    const [, vendor, product, , eventId, rest] = parts;
    const { attributes, key } = findAttributes(rest);
    const { syslogTime, syslogHost } = parseSyslogHeader(line.slice(0, start));
    const record: RecordFields = { syslogTime, syslogHost, vendor, product, eventId };
    addPairs(record, attributes, key);
    // `cat` extends the event's id, as in "Login" and "Failed".
    if (typeof record.cat === 'string' && !eventId.includes(record.cat))
      record.eventIdAndCat = `${eventId}: ${record.cat}`;
    return record;
  },
  learnShape(line, record) {
    const shape = learnOutlinedShape(line, { ...record, eventIdAndCat: undefined }, outlineLeef);
    if (shape?.numbered.cat === undefined) return shape;
    const { fields } = shape.template;
    return {
      ...shape,
      numbered: { ...shape.numbered, eventIdAndCat: fields.length },
      addComputedCell: createCategoryJoiner(fields.indexOf('eventId'), fields.indexOf('cat')),
    };
  },
};

function outlineLeef(line: string): LineOutline | undefined {
  const header = outlineHeader(line, line.search(START), HEADER);
  if (!header) return undefined;
  const { attributes, separator, key } = findAttributes(line.slice(header.end));
  if (!OUTLINED_SEPARATORS.includes(separator)) return undefined;
  outlinePairs(header.outline, line.length - attributes.length, definePairs(key, separator));
  return header.outline;
}

/** Adds `eventIdAndCat` to a copy of a line's cells, since the line itself has no room for it. */
function createCategoryJoiner(idCell: number, categoryCell: number): (cells: Cells) => Cells {
  const copy = new Cells();
  return (cells) => {
    const { bytes, starts, ends, count } = cells;
    let first = starts[idCell];
    let last = first;
    for (let cell = 0; cell < count; cell++) {
      first = Math.min(first, starts[cell]);
      last = Math.max(last, ends[cell]);
    }
    const length = last - first;
    if (copy.bytes.length < 3 * length) copy.use(new Uint8Array(6 * length));
    copy.bytes.set(bytes.subarray(first, last));
    copy.count = 0;
    for (let cell = 0; cell < count; cell++) copy.push(starts[cell] - first, ends[cell] - first);

    let end = length;
    if (!includesCell(cells, idCell, categoryCell)) {
      for (let at = starts[idCell]; at < ends[idCell]; at++) copy.bytes[end++] = bytes[at];
      copy.bytes[end++] = COLON;
      copy.bytes[end++] = SPACE;
      for (let at = starts[categoryCell]; at < ends[categoryCell]; at++) copy.bytes[end++] = bytes[at];
    }
    copy.push(length, end);
    return copy;
  };
}

export const leefFormat: AlertFormat = {
  ...cefFormat,
  id: 'leef',
  matches: ({ syntax }) => syntax === leefSyntax.id,
  keys: {
    ...cefFormat.keys,
    time: toKeys('devTime start rt'),
    timeFormat: toKeys('devTimeFormat'),
    signature: toKeys('signature eventName name eventIdAndCat eventId'),
    sourceName: toKeys('srcHostName shost'),
    targetName: toKeys('dstHostName dhost'),
    hostName: toKeys('identHostName dvchost'),
    account: toKeys('usrName accountName duser suser'),
    url: toKeys('url request'),
    sourcePort: toKeys('srcPort spt'),
    port: toKeys('dstPort dpt'),
    severity: toKeys('sev severity'),
  },
};
