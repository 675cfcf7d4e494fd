// The comma-separated syslog lines of Palo Alto Networks' firewalls:
// https://docs.paloaltonetworks.com/pan-os/10-2/pan-os-admin/monitoring/use-syslog-for-monitoring/syslog-field-descriptions/threat-log-fields
import type { Cells } from '../../table/cells';
import type { LineSyntax } from '../layouts/lines';
import { isDigit } from '../split/bytes';
import { splitRow } from '../split/csv';
import { learnOutlinedShape } from '../split/line-template';
import { createRunPattern, createTextPattern, type LineOutline, type TextSpan } from '../split/outline';
import { outlineSyslog, parseSyslogHeader } from './syslog';

const COMMA = 44;
const START = /(?<![^\s>])\d*,\d{4}\/\d\d\/\d\d \d\d:\d\d:\d\d,[\w-]*,[A-Z-]+,/;
/** Where the fields that we read stand in a syslog message. */
const FIELD_POSITIONS = Object.entries({
  'Receive Time': 1,
  Type: 3,
  'Threat/Content Type': 4,
  'Generate Time': 6,
  'Source address': 7,
  'Destination address': 8,
  Rule: 11,
  'Source User': 12,
  'Destination User': 13,
  Application: 14,
  'Repeat Count': 23,
  'Source Port': 24,
  'Destination Port': 25,
  Action: 30,
  'URL/Filename': 31,
  'Threat/Content Name': 32,
  Severity: 34,
  Direction: 35,
  'File Digest': 43,
  Sender: 50,
  Recipient: 52,
  'Device Name': 59,
  'Threat Category': 69,
});
/** Every type of log has these first fields. */
const COMMON_FIELD_COUNT = 4;
const MIN_THREAT_FIELDS = 36;
const SERIAL_POSITION = 2;
const TYPE_POSITION = 3;
const LAST_COMMON_POSITION = FIELD_POSITIONS[COMMON_FIELD_COUNT - 1][1];
const THREAT = 'THREAT';
const PRECISE_TIME_FIELD = 'High Res Timestamp';
const PRECISE_TIME = /^20\d\d-\d\d-\d\dT/;
const PRECISE_TIME_BYTES = Array.from('20##-##-##T', (character) => character.charCodeAt(0));
const ANY_DIGIT = '#'.charCodeAt(0);

const CELL = /("?)((?<=")[^"]*|[^",]*)\1(?=,|$)/y;
const SERIAL = createRunPattern(/[\w-]/, 0);
const QUOTED_TEXT = createTextPattern('"');
const BARE_TEXT = createTextPattern(',"');
const ANY_TEXT = createTextPattern('');

export const panOsSyntax: LineSyntax = {
  id: 'pan-os',
  rejectionReason: 'it is not a whole PAN-OS log line',
  parse(line) {
    const start = line.search(START);
    const cells = start < 0 ? undefined : splitRow(line.slice(start), COMMA);
    const isThreat = cells?.[TYPE_POSITION] === THREAT;
    if (!cells || (isThreat && cells.length < MIN_THREAT_FIELDS)) return undefined;
    const fields = FIELD_POSITIONS.slice(0, isThreat ? undefined : COMMON_FIELD_COUNT).map(([name, place]) => [
      name,
      cells[place],
    ]);
    // Only this later addition names its zone.
    const precise = isThreat ? cells.slice(MIN_THREAT_FIELDS).findLast((cell) => PRECISE_TIME.test(cell)) : undefined;
    return {
      ...parseSyslogHeader(line.slice(0, start)),
      ...(Object.fromEntries(fields) as object),
      [PRECISE_TIME_FIELD]: precise,
    };
  },
  learnShape(line, record) {
    const shape = learnOutlinedShape(line, { ...record, [PRECISE_TIME_FIELD]: undefined }, outlinePanOs);
    if (!shape || record.Type !== THREAT) return shape;
    const { fields } = shape.template;
    const lateCells = [...fields.keys()].filter((cell) => Number(fields[cell]) >= MIN_THREAT_FIELDS).reverse();
    function addPreciseTime(cells: Cells): Cells {
      const cell = lateCells.find((late) => startsWithPreciseTime(cells, late));
      cells.push(cell === undefined ? 0 : cells.starts[cell], cell === undefined ? 0 : cells.ends[cell]);
      return cells;
    }
    return {
      ...shape,
      numbered: { ...shape.numbered, [PRECISE_TIME_FIELD]: fields.length },
      addComputedCell: addPreciseTime,
    };
  },
};

/** As `PRECISE_TIME` tells, without a string. */
function startsWithPreciseTime({ bytes, starts, ends }: Cells, cell: number): boolean {
  if (ends[cell] - starts[cell] < PRECISE_TIME_BYTES.length) return false;
  return PRECISE_TIME_BYTES.every((byte, i) =>
    byte === ANY_DIGIT ? isDigit(bytes[starts[cell] + i]) : bytes[starts[cell] + i] === byte,
  );
}

/** A threat's later cells are fields under their positions, since any of them may be its precise time. */
function outlinePanOs(line: string): LineOutline | undefined {
  let start = line.search(START);
  if (line.slice(0, start).includes(',')) return undefined;
  const outline = outlineSyslog(line, start);
  let isThreat = false;
  for (let position = 0; start <= line.length; position++) {
    CELL.lastIndex = start;
    const [cell, quote, text] = CELL.exec(line) ?? [];
    if (cell === undefined) return undefined;
    const span: TextSpan = [start + quote.length, start + quote.length + text.length];
    const name = FIELD_POSITIONS.find(([, place]) => place === position)?.[0];
    if (name) outline.addField(name, span);
    if (position >= MIN_THREAT_FIELDS) outline.addField(String(position), span);

    if (position < SERIAL_POSITION) outline.addNumbers(span, 'same width');
    else if (position === SERIAL_POSITION) outline.addGap(span, SERIAL);
    else if (position === TYPE_POSITION) isThreat = text === THREAT;
    else outline.addGap(span, quote ? QUOTED_TEXT : BARE_TEXT);
    start += cell.length + 1;
    if (!isThreat && position === LAST_COMMON_POSITION && start <= line.length) {
      outline.addGap([start, line.length], ANY_TEXT);
      break;
    }
  }
  return outline;
}
