import { NONE } from '../../table/columns';
import { flattenRecord, isFields, type RecordFields } from '../fields';
import type { RecordPosition, Splitter } from '../split/chunks';
import { LineSplitter } from '../split/lines';
import {
  attachReader,
  TemplateCache,
  TemplateLineSplitter,
  type LearnedShape,
  type LearnedTemplate,
  type Template,
} from '../split/templates';
import {
  listSampleFields,
  SAMPLE_RECORDS,
  sampleLinesAcrossFile,
  scanByRanges,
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
  /** Learns from a line that parses, given with its ending, so that others like it need not be parsed. */
  learnShape(line: string, record: RecordFields): LearnedShape | undefined;
  /** The same for a reader that takes rows, whose cells are spelled as in the file. */
  learnRow?(line: string, withFlags?: boolean): Template;
  /** Where templates are used, a record's bytes include its line feed. Stored fingerprints depend on that. */
  countsLineFeed?: boolean;
}

type LineLearner = (line: string, record: RecordFields) => LearnedTemplate | undefined;

/** Nothing if the reader needs every record parsed. */
function chooseLearner(syntax: LineSyntax, { sameShape, rows, wantsFlags }: RecordReader): LineLearner | undefined {
  if (sameShape) return (line, record) => attachReader(syntax.learnShape(line, record), record, sameShape);
  if (!rows || !syntax.learnRow) return undefined;
  return (line) => {
    const template = syntax.learnRow?.(line, wantsFlags);
    if (!template) return undefined;
    const reader = rows(template.fields);
    template.keepExact?.((cell) => reader.wants(cell));
    return { template, reader };
  };
}

function createSplitter(syntax: LineSyntax, reader: RecordReader, newline: FileHead['newline']): Splitter {
  /** Gives the line's record, if it is one. */
  function readLine(line: string, place: RecordPosition): RecordFields | undefined {
    if (!line || line.startsWith('#')) return undefined;
    const record = syntax.parse(line);
    reader.tally.note(record ? reader.record(record, place) : syntax.rejectionReason, place.line);
    return record;
  }
  const learn = chooseLearner(syntax, reader);
  if (!learn || newline === '\r') return new LineSplitter(readLine, newline);
  const templates = new TemplateCache(reader.tally, syntax.countsLineFeed ?? false);
  return new TemplateLineSplitter(templates, (line, place) => {
    const record = readLine(line.trim(), place);
    if (record && line.endsWith('\n')) templates.learn(line, () => learn(line, record));
  });
}

export function createLineLayout(
  { blob, start, newline, lines: firstLines }: FileHead,
  syntax: LineSyntax,
): FileLayout {
  const parseAll = (lines: string[]): RecordFields[] => lines.map((line) => syntax.parse(line.trim())).filter(isFields);
  const records = parseAll(firstLines.slice(0, SAMPLE_RECORDS));
  const sample = records.map(flattenRecord);
  return {
    id: syntax.id,
    fields: listSampleFields(sample),
    sample,
    records,
    sampleAcrossFile: async () => parseAll(await sampleLinesAcrossFile(blob, newline)),
    parse: (text) => syntax.parse(text.trim()),
    ...scanByRanges({
      blob,
      start,
      createSplitter: (reader) => createSplitter(syntax, reader, newline),
      guessRecordStart: (bytes) => bytes.indexOf(newline.charCodeAt(0)) + 1 || NONE,
    }),
  };
}
