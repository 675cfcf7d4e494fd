// A log server's export, such as Graylog's, Kibana's or Sentinel's Syslog table, in which a cell holds each line whole.
import { toFieldKey } from '../../model/field-names';
import { STANDARD_KEYS } from '../alerts/field-names';
import type { AlertFormat } from '../alerts/format';
import { flattenRecord, toKeys, type RecordFields } from '../fields';
import { jsonLinesSyntax } from '../layouts/json';
import { parseAnyLine } from '../layouts/log';
import type { RecordShape } from '../shape';
import { keyValueSyntax } from './key-values';
import { syslogJsonSyntax } from './syslog';

export const LOG_TABLE = 'log-table';
const LINE_KEYS = toKeys('event.original full_message SyslogMessage raw_log raw payload message msg line log');
const SENDER_KEYS = [...STANDARD_KEYS.hostName, ...toKeys('host source')];
/** A table with one of these has had its lines taken apart already. */
const EXTRACTED_KEYS = new Set([...STANDARD_KEYS.signature, ...STANDARD_KEYS.source, ...STANDARD_KEYS.target]);
/** Any program's text may be in these, so they count only with the fields of a known tool. */
const LOOSE_SYNTAXES = [jsonLinesSyntax, syslogJsonSyntax, keyValueSyntax].map(({ id }) => id);

/** `findVendor` gives the position of a record's tool among the known ones, or -1. */
export function createLogTableFormat(findVendor: (record: RecordFields) => number): AlertFormat {
  function parseAlertLine(line = ''): RecordFields | undefined {
    const record = parseAnyLine(line.trim());
    return record && (!LOOSE_SYNTAXES.includes(String(record.syntax)) || findVendor(record) >= 0) ? record : undefined;
  }
  const findLineField = ({ fields, sample }: Pick<RecordShape, 'fields' | 'sample'>): string | undefined =>
    listFields(fields, LINE_KEYS).find(
      (field) => sample.filter((row) => parseAlertLine(row.get(field))).length > sample.length / 2,
    );
  return {
    id: LOG_TABLE,
    matches: (shape) =>
      !shape.fields.some((field) => EXTRACTED_KEYS.has(toFieldKey(field))) && findLineField(shape) !== undefined,
    getVariant: (record) => JSON.stringify([record.syntax, record.product, findVendor(record)]),
    open: true,
    hidden: /^syntax$/,
    // The server's time stands in only for a line that has none, since it may have read the line much later.
    keys: { time: [...STANDARD_KEYS.time, ...toKeys('logged')], signature: toKeys('other_line') },
    createTransform(layout) {
      const lineField = findLineField(layout) ?? '';
      const [timeField = ''] = listFields(layout.fields, STANDARD_KEYS.time);
      const [senderField = ''] = listFields(layout.fields, SENDER_KEYS);
      // A column's name may end in its zone.
      const loggedField = `logged${/ ?[([].*/.exec(timeField)?.[0] ?? ''}`;
      return (record) => {
        const row = flattenRecord(record);
        const line = row.get(lineField);
        const inner = parseAlertLine(line) ?? { other_line: line };
        return { ...inner, [loggedField]: row.get(timeField), syslogHost: inner.syslogHost ?? row.get(senderField) };
      };
    },
  };
}

/** The fields that have these keys, in the keys' order. */
const listFields = (fields: string[], keys: string[]): string[] =>
  keys.flatMap((key) => fields.filter((field) => toFieldKey(field) === key));
