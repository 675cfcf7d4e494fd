// STIX and MISP wrap their records in several ways, and may be far too large to parse whole.
import { isFields, parseJson, type RecordFields } from '../fields';
import type { FileHead, RecordTally } from '../layouts/layout';
import { splitBlob, type RecordPosition } from '../split/chunks';
import { JsonSplitter } from '../split/json';

const TOKEN = /"([^"\\\n]*(?:\\.[^"\\\n]*)*)"(\s*:\s*\[)?|[[\]{}]/g;

/** One line may stand before it, such as a code fence. */
export const holdsJson = ({ lines }: FileHead): boolean => lines.slice(0, 2).some((line) => /^[[{]/.test(line));

/** How many brackets are open around the items of the first list that has one of these names. */
export function findListDepth(text: string, keys: string[]): number | undefined {
  let depth = 0;
  for (const [token, key, opensList] of text.matchAll(TOKEN)) {
    if (opensList || token === '[' || token === '{') depth++;
    else if (token === ']' || token === '}') depth--;
    if (opensList && keys.includes(key)) return depth;
  }
  return undefined;
}

/** Where the records stand in a file that does not wrap them. */
export const findBareDepth = (text: string): number => Number(/^\s*\[/.test(text));

/** The first records, by which a format is recognised. */
export function sampleJsonRecords({ bytes, whole }: FileHead, depth: number): RecordFields[] {
  const records: unknown[] = [];
  new JsonSplitter(depth, (text) => {
    if (records.length < 20) records.push(parseJson(text));
  }).split(bytes.subarray(0, 2 ** 16), 0, whole);
  return records.filter(isFields);
}

export async function scanJsonRecords(
  head: FileHead,
  depth: number,
  tally: RecordTally,
  visit: (record: RecordFields, line: number) => void,
  afterChunk: (bytesDone: number) => Promise<void> | void,
): Promise<void> {
  function readRecord(text: string, { line }: RecordPosition): void {
    const record = parseJson(text);
    if (isFields(record)) visit(record, line);
    else if (record === undefined) tally.note('it is not a whole JSON object', line);
  }
  const onCutOff = (line: number): void => tally.note('the file is cut off here', line);
  await splitBlob(head.blob, head.start, new JsonSplitter(depth, readRecord, { onCutOff }), afterChunk);
}

export const toStringOrEmpty = (value: unknown): string => (typeof value === 'string' ? value : '');
