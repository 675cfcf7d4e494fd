import { InputError } from '../../model/errors';
import { NONE } from '../../table/columns';
import { flattenRecord, isFields, parseJson, type RecordFields } from '../fields';
import type { RecordPosition } from '../split/chunks';
import { JsonSplitter } from '../split/json';
import { JsonTemplate, learnJsonShape } from '../split/json-template';
import { attachReader, TemplateCache } from '../split/templates';
import { findJsonEnvelope } from './envelope';
import {
  listSampleFields,
  SAMPLE_RECORDS,
  scanByRanges,
  type FileHead,
  type FileLayout,
  type RecordReader,
} from './layout';
import { createLineLayout, type LineSyntax } from './lines';

export const jsonLinesSyntax: LineSyntax = {
  id: 'jsonl',
  rejectionReason: 'it is not a whole JSON object',
  parse(text) {
    const value = parseJson(text);
    return isFields(value) && !Array.isArray(value) ? value : undefined;
  },
  learnShape: (line) => learnJsonShape(line),
  learnRow: (line, withFlags) => new JsonTemplate(line, { withFlags }),
  countsLineFeed: true,
};

export const OPENS_JSON = /^\s*(?:\{\s*["}]|\[\s*[{\]])/;
const BETWEEN_OBJECTS = /\}[\s,]+(?=\{\s*"([^"]*)")/g;

/** A whole document on one line, behind a comment or a fence, is not a log's only record. */
function isDocumentOnSecondLine({ lines }: FileHead): boolean {
  const objects = lines.filter((line) => line.startsWith('{'));
  return objects.length === 1 && objects[0] === lines[1] && findJsonEnvelope(lines[1]) !== undefined;
}

function refuseInvalidJson(text: string): void {
  try {
    JSON.parse(text);
  } catch (error) {
    throw new InputError(`it is not valid JSON (${(error as Error).message})`);
  }
}

export function detectJsonLayout(head: FileHead): FileLayout | undefined {
  const opens = OPENS_JSON.exec(head.text)?.[0].trim()[0];
  const envelope = opens === '{' ? findJsonEnvelope(head.text) : undefined;
  const depth = envelope?.depth ?? Number(opens === '[');
  // The second line counts too, since a rotated log may start in the middle of a record.
  const byLine = depth === 0 && head.lines.slice(0, 2).some((line) => line[0] === '{' && jsonLinesSyntax.parse(line));
  if (byLine && !head.lines[0].includes('}{') && !isDocumentOnSecondLine(head))
    return createLineLayout(head, jsonLinesSyntax);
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
  if (!records.length && head.whole) refuseInvalidJson(head.text);
  const sample = records.map(flattenRecord);

  function createSplitter(reader: RecordReader, isMidFile?: boolean): JsonSplitter {
    const { sameShape, tally } = reader;
    const templates = new TemplateCache(tally);
    let damagedRecord = 0;
    function readText(text: string, place: RecordPosition): void {
      if (!isRecord(text)) return;
      const record = parse(text);
      if (!record) damagedRecord = tally.record;
      tally.note(record ? reader.record(record, place) : jsonLinesSyntax.rejectionReason, place.line);
      if (record && sameShape && !columns)
        templates.learn(text, () => attachReader(learnJsonShape(text), record, sameShape));
    }
    function onCutOff(line: number): void {
      // A cut within the last record has been reported already.
      if (tally.record > damagedRecord + 1) tally.note('the file is cut off here', line);
    }
    return new JsonSplitter(depth, readText, { templates, isMidFile, onCutOff });
  }

  /** Between the end of an object, and the start of one that has the same first key as the first record. */
  function guessRecordStart(bytes: Uint8Array): number {
    const firstKey = Object.keys(records.at(0) ?? {}).at(0);
    // In this encoding, a character's index is its byte's.
    for (const { 0: gap, 1: key, index } of new TextDecoder('latin1').decode(bytes).matchAll(BETWEEN_OBJECTS))
      if (key === firstKey) return index + gap.length;
    return NONE;
  }

  return {
    id: 'json',
    fields: listSampleFields(sample),
    sample,
    records,
    parse,
    ...scanByRanges({ blob: head.blob, start: head.start, createSplitter, guessRecordStart }),
  };
}
