import { flatten, isFields, type Fields } from '../fields';
import { splitBlob, type Place } from '../split/chunks';
import { LineSplitter } from '../split/lines';
import { fieldsIn, SAMPLE_RECORDS, spreadLines, type Head, type Layout, type Reader } from './layout';

/** A format with one record a line. */
export interface LineSyntax {
  id: string;
  /** Why a line that does not parse is rejected. */
  complaint: string;
  parse(line: string): Fields | undefined;
}

/** Says whether the line was a record. */
export function readLine(syntax: LineSyntax, reader: Reader, line: string, place: Place): boolean {
  if (line.startsWith('#')) return false;
  const record = syntax.parse(line);
  reader.tally.note(record ? reader.record(record, place) : syntax.complaint, place.line);
  return record !== undefined;
}

export function lineLayout(head: Head, syntax: LineSyntax): Layout {
  const parseAll = (lines: string[]): Fields[] => lines.map((line) => syntax.parse(line.trim())).filter(isFields);
  const records = parseAll(head.lines.slice(0, SAMPLE_RECORDS));
  const sample = records.map(flatten);
  return {
    id: syntax.id,
    fields: fieldsIn(sample),
    sample,
    records,
    spread: async () => parseAll(await spreadLines(head)),
    parse: (text) => syntax.parse(text.trim()),
    scan(reader) {
      const splitter = new LineSplitter((line, place) => readLine(syntax, reader, line, place), head.newline);
      return splitBlob(head.blob, head.start, splitter, reader.afterChunk);
    },
  };
}
