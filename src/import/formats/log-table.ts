// A log server's export, such as Graylog's, Kibana's or Sentinel's Syslog table, in which a cell holds each line whole.
import { toFieldKey } from '../../model/field-names';
import { STANDARD_KEYS, ZONE_KEYS } from '../alerts/field-names';
import type { AlertFormat } from '../alerts/format';
import { rankSignatureColumns, SIGNATURE_SCORE } from '../alerts/infer/signature';
import { rankTimeColumns } from '../alerts/infer/time';
import { profileColumns } from '../column-profile';
import { flattenRecord, toKeys, type RecordFields } from '../fields';
import { jsonLinesSyntax } from '../layouts/json';
import { parseAnyLine } from '../layouts/log';
import type { RecordShape } from '../shape';
import { keyValueSyntax } from './key-values';
import { syslogJsonSyntax } from './syslog';

export const LOG_TABLE = 'log-table';
const LINE_KEYS = toKeys('event.original full_message SyslogMessage raw_log raw payload message msg line log');
const SENDER_KEYS = [...STANDARD_KEYS.hostName, ...toKeys('host source')];
const EXTRACTED_KEYS = new Set([
  ...(['signature', 'source', 'sourceName', 'target', 'targetName'] as const).flatMap((role) => STANDARD_KEYS[role]),
  ...toKeys('attacker victim target'),
]);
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
    matches: (shape) => !hasExtractedKey(shape) && findLineField(shape) !== undefined && !hasOwnSignature(shape),
    getVariant: (record) => JSON.stringify([record.syntax, record.product, findVendor(record)]),
    open: true,
    hidden: /^syntax$/,
    // The server's time stands in only for a line that has none, since it may have read the line much later.
    keys: { time: [...STANDARD_KEYS.time, ...toKeys('logged')], signature: toKeys('other_line') },
    createTransform(layout) {
      const lineField = findLineField(layout) ?? '';
      const time = rankTimeColumns(profileColumns(layout.fields, layout.sample)).at(0);
      const timeField = time?.column.field ?? '';
      const [zoneField = ''] = listFields(layout.fields, ZONE_KEYS);
      const [senderField = ''] = listFields(layout.fields, SENDER_KEYS);
      // A column's name may end in its zone.
      const loggedField = `logged${/ ?[([].*/.exec(timeField)?.[0] ?? ''}`;
      return (record) => {
        const row = flattenRecord(record);
        const line = row.get(lineField);
        const inner = parseAlertLine(line) ?? { other_line: line };
        const logged = [time?.date && row.get(time.date.field), row.get(timeField)].filter(Boolean).join(' ');
        const syslogHost = inner.syslogHost ?? row.get(senderField);
        return { timezone: row.get(zoneField), ...inner, [loggedField]: logged, syslogHost };
      };
    },
  };
}

/** Such a table has had its lines taken apart already. */
const hasExtractedKey = ({ fields }: RecordShape): boolean =>
  fields.some((field) => EXTRACTED_KEYS.has(toFieldKey(field)));

/** A column such as `title` names the alert, and the line beside it is only its evidence. */
const hasOwnSignature = ({ fields, sample }: RecordShape): boolean =>
  rankSignatureColumns(profileColumns(fields, sample)).some(
    ({ column, nameScore, score }) =>
      nameScore >= SIGNATURE_SCORE.fair && score > SIGNATURE_SCORE.vague && !LINE_KEYS.includes(column.key),
  );

/** The fields that have these keys, in the keys' order. */
const listFields = (fields: string[], keys: string[]): string[] =>
  keys.flatMap((key) => fields.filter((field) => toFieldKey(field) === key));
