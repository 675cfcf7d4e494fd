import { flattenRecord, isFields, parseJson, type RecordFields } from '../fields';
import { splitBlob, type RecordPosition } from '../split/chunks';
import { JsonSplitter } from '../split/json';
import { JsonTemplate } from '../split/json-template';
import { TemplateCache, type LearnedTemplate } from '../split/templates';
import { findJsonEnvelope } from './envelope';
import { listSampleFields, SAMPLE_RECORDS, type FileHead, type FileLayout, type RecordReader } from './layout';
import { createLearningSplitter, createLineLayout, type LineSyntax } from './lines';

export const jsonLinesSyntax: LineSyntax = {
  id: 'jsonl',
  rejectionReason: 'it is not a whole JSON object',
  parse(text) {
    const value = parseJson(text);
    return isFields(value) && !Array.isArray(value) ? value : undefined;
  },
};

export const OPENS_JSON = /^\s*(?:\{\s*["}]|\[\s*[{\]])/;

export function detectJsonLayout(head: FileHead): FileLayout | undefined {
  const opens = OPENS_JSON.exec(head.text)?.[0].trim()[0];
  const envelope = opens === '{' ? findJsonEnvelope(head.text) : undefined;
  const depth = envelope?.depth ?? Number(opens === '[');
  // The second line counts too, since a rotated log may start in the middle of a record.
  const byLine = depth === 0 && head.lines.slice(0, 2).some((line) => jsonLinesSyntax.parse(line));
  if (byLine && !head.lines[0].includes('}{')) return createJsonLinesLayout(head);
  if (!opens) return undefined;

  const columns = envelope?.columns;
  /** Beside rows that are lists stand the descriptions of their columns. */
  const isRecord = (text: string): boolean => !columns || text.startsWith('[');
  function parse(text: string): RecordFields | undefined {
    if (!columns) return jsonLinesSyntax.parse(text);
    const cells = parseJson(text);
    return Array.isArray(cells) ? Object.fromEntries(columns.map((name, i) => [name, cells[i]])) : undefined;
  }
  const records: RecordFields[] = [];
  new JsonSplitter(depth, (text) => {
    const record = records.length < SAMPLE_RECORDS && parse(text);
    if (record) records.push(record);
  }).split(head.bytes, 0, head.whole);
  const sample = records.map(flattenRecord);

  return {
    id: 'json',
    fields: listSampleFields(sample),
    sample,
    records,
    parse,
    async scan(reader) {
      const { sameShape, tally } = reader;
      const templates = new TemplateCache(tally);
      let damagedRecord = 0;
      function readText(text: string, place: RecordPosition): void {
        if (!isRecord(text)) return;
        const record = parse(text);
        if (!record) damagedRecord = tally.record;
        tally.note(record ? reader.record(record, place) : jsonLinesSyntax.rejectionReason, place.line);
        if (record && sameShape && !columns) templates.learn(text, () => learnRecord(text, record, sameShape));
      }
      const splitter = new JsonSplitter(depth, readText, templates);
      await splitBlob(head.blob, head.start, splitter, reader.afterChunk);
      // A cut within the last record has been reported already.
      if (!splitter.complete && tally.record > damagedRecord + 1) tally.note('the file is cut off here', splitter.line);
    },
  };
}

function learnRecord(
  text: string,
  record: RecordFields,
  sameShape: NonNullable<RecordReader['sameShape']>,
): LearnedTemplate {
  const template = new JsonTemplate(text, { withFlags: true, isStrict: true });
  const reader = sameShape(record, JSON.parse(template.numbered) as RecordFields);
  template.keepExact((cell) => reader.wants(cell));
  return { template, reader };
}

function createJsonLinesLayout(head: FileHead): FileLayout {
  const layout = createLineLayout(head, jsonLinesSyntax);
  return {
    ...layout,
    scan(reader) {
      const { rows, tally } = reader;
      if (!rows || head.newline === '\r') return layout.scan(reader);
      const splitter = createLearningSplitter(jsonLinesSyntax, reader, new TemplateCache(tally), (line) => {
        const template = new JsonTemplate(line, { withFlags: reader.wantsFlags });
        const rowReader = rows(template.fields);
        template.keepExact((cell) => rowReader.wants(cell));
        return { template, reader: rowReader };
      });
      return splitBlob(head.blob, head.start, splitter, reader.afterChunk);
    },
  };
}
