import { Cells } from '../../table/cells';
import { flattenRecord, isFields, type RecordFields } from '../fields';
import { splitBlob, type RecordPosition, type Splitter } from '../split/chunks';
import { LineTemplate } from '../split/line-template';
import { LineSplitter } from '../split/lines';
import type { LineOutline } from '../split/outline';
import { TemplateLineSplitter, TemplateCache, type LearnedTemplate } from '../split/templates';
import {
  listSampleFields,
  SAMPLE_RECORDS,
  sampleLinesAcrossFile,
  type FileHead,
  type FileLayout,
  type RecordReader,
} from './layout';

/** A format with one record a line. */
export interface LineSyntax {
  id: string;
  /** Why a line that does not parse is rejected. */
  rejectionReason: string;
  parse(line: string): RecordFields | undefined;
  /** Marks up a line that parses, so that others like it need not be parsed. */
  outline?(line: string): LineOutline | undefined;
}

/** Gives the line's record, if it is one. */
function readLine(
  syntax: LineSyntax,
  reader: RecordReader,
  line: string,
  place: RecordPosition,
): RecordFields | undefined {
  if (!line || line.startsWith('#')) return undefined;
  const record = syntax.parse(line);
  reader.tally.note(record ? reader.record(record, place) : syntax.rejectionReason, place.line);
  return record;
}

/** Parses the lines that fit no template, and learns from them. */
export function createLearningSplitter(
  syntax: LineSyntax,
  reader: RecordReader,
  templates: TemplateCache,
  learn: (line: string, record: RecordFields) => LearnedTemplate | undefined,
): Splitter {
  return new TemplateLineSplitter(templates, (line, place) => {
    const record = readLine(syntax, reader, line.trim(), place);
    if (record && line.endsWith('\n')) templates.learn(line, () => learn(line, record));
  });
}

/** Gives a template only if it reads the line that it was made from as the parser did. */
export function createLineTemplate(syntax: LineSyntax, line: string, record: RecordFields): LineTemplate | undefined {
  const text = line.trim();
  const outline = line.startsWith(text) ? syntax.outline?.(text) : undefined;
  if (!outline) return undefined;
  const template = new LineTemplate(outline, line.slice(text.length));
  const cells = new Cells();
  cells.use(new TextEncoder().encode(line));
  if (template.match(cells, 0) !== cells.bytes.length) return undefined;
  const agrees = ([field, value]: [string, unknown]): boolean =>
    value === undefined || (template.fields.includes(field) && cells.text(template.fields.indexOf(field)) === value);
  return Object.entries(record).every(agrees) ? template : undefined;
}

function createSplitter(syntax: LineSyntax, reader: RecordReader, newline: FileHead['newline']): Splitter {
  const { sameShape, tally } = reader;
  if (!sameShape || !syntax.outline || newline === '\r')
    return new LineSplitter((line, place) => readLine(syntax, reader, line, place), newline);
  return createLearningSplitter(syntax, reader, new TemplateCache(tally, false), (line, record) => {
    const template = createLineTemplate(syntax, line, record);
    if (!template) return undefined;
    const filled = Object.keys(record).filter((field) => record[field] !== undefined);
    const numbered = Object.fromEntries(filled.map((field) => [field, template.fields.indexOf(field)]));
    return { template, reader: sameShape(record, numbered) };
  });
}

export function createLineLayout(head: FileHead, syntax: LineSyntax): FileLayout {
  const parseAll = (lines: string[]): RecordFields[] => lines.map((line) => syntax.parse(line.trim())).filter(isFields);
  const records = parseAll(head.lines.slice(0, SAMPLE_RECORDS));
  const sample = records.map(flattenRecord);
  return {
    id: syntax.id,
    fields: listSampleFields(sample),
    sample,
    records,
    sampleAcrossFile: async () => parseAll(await sampleLinesAcrossFile(head)),
    parse: (text) => syntax.parse(text.trim()),
    scan: (reader) => splitBlob(head.blob, head.start, createSplitter(syntax, reader, head.newline), reader.afterChunk),
  };
}
