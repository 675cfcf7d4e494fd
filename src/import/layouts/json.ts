import { flatten, isFields, parseJson, type Fields } from '../fields';
import { splitBlob } from '../split/chunks';
import { JsonSplitter } from '../split/json';
import { findEnvelope } from './envelope';
import { fieldsIn, SAMPLE_RECORDS, type Head, type Layout } from './layout';
import { JsonLinesSplitter } from './json-lines';
import { lineLayout, readLine, type LineSyntax } from './lines';

export const jsonLines: LineSyntax = {
  id: 'jsonl',
  complaint: 'it is not a whole JSON object',
  parse(text) {
    const value = parseJson(text);
    return isFields(value) && !Array.isArray(value) ? value : undefined;
  },
};

export const OPENS_JSON = /^\s*(?:\{\s*["}]|\[\s*[{\]])/;

export function jsonLayout(head: Head): Layout | undefined {
  const opens = OPENS_JSON.exec(head.text)?.[0].trim()[0];
  const envelope = opens === '{' ? findEnvelope(head.text) : undefined;
  const depth = envelope?.depth ?? Number(opens === '[');
  // The second line counts too, since a rotated log may start in the middle of a record.
  const byLine = depth === 0 && head.lines.slice(0, 2).some((line) => jsonLines.parse(line));
  if (byLine && !head.lines[0].includes('}{')) return jsonLinesLayout(head);
  if (!opens) return undefined;

  const columns = envelope?.columns;
  /** Beside rows that are lists stand the descriptions of their columns. */
  const isRecord = (text: string): boolean => !columns || text.startsWith('[');
  function parse(text: string): Fields | undefined {
    if (!columns) return jsonLines.parse(text);
    const cells = parseJson(text);
    return Array.isArray(cells) ? Object.fromEntries(columns.map((name, i) => [name, cells[i]])) : undefined;
  }
  const records: Fields[] = [];
  new JsonSplitter(depth, (text) => {
    const record = records.length < SAMPLE_RECORDS && parse(text);
    if (record) records.push(record);
  }).split(head.bytes, 0, head.whole);
  const sample = records.map(flatten);

  return {
    id: 'json',
    fields: fieldsIn(sample),
    sample,
    records,
    parse,
    async scan(reader) {
      let record: Fields | undefined;
      const splitter = new JsonSplitter(depth, (text, place) => {
        if (!isRecord(text)) return;
        record = parse(text);
        reader.tally.note(record ? reader.record(record, place) : jsonLines.complaint, place.line);
      });
      await splitBlob(head.blob, head.start, splitter, reader.afterChunk);
      if (record && !splitter.complete) reader.tally.note('the file is cut off here', splitter.line);
    },
  };
}

function jsonLinesLayout(head: Head): Layout {
  const layout = lineLayout(head, jsonLines);
  return {
    ...layout,
    scan(reader) {
      const { rows, tally } = reader;
      if (!rows || head.newline === '\r') return layout.scan(reader);
      const splitter = new JsonLinesSplitter(
        rows,
        tally,
        (line, place) => readLine(jsonLines, reader, line, place),
        reader.wantsFlags,
      );
      return splitBlob(head.blob, head.start, splitter, reader.afterChunk);
    },
  };
}
