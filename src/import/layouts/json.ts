import { flatten, isFields, parseJson, type Fields } from '../fields';
import { splitBlob } from '../split/chunks';
import { JsonSplitter } from '../split/json';
import { fieldsIn, SAMPLE_RECORDS, type Head, type Layout } from './layout';
import { JsonLinesSplitter } from './json-lines';
import { lineLayout, readLine, type LineSyntax } from './lines';

// The list of records in an API's answer: Elasticsearch, Splunk, Graph, Azure, Nozomi, Wazuh, NetBox, or a plain name.
const ENVELOPE =
  /"(?:hits|results?|value|records|affected_items|items|data|alerts|events|findings|devices|assets|hosts)"\s*:\s*\[\s*[{\]]/i;
// A record may hold such a list too, but it also has a time of its own.
const OWN_TIME = /"(?:@?timestamp|_?time|ts)"\s*:/i;

export const jsonLines: LineSyntax = {
  id: 'jsonl',
  complaint: 'it is not a whole JSON object',
  parse(text) {
    const value = parseJson(text);
    return isFields(value) && !Array.isArray(value) ? value : undefined;
  },
};

export function jsonLayout(head: Head): Layout | undefined {
  const opens = /^\s*(?:\{\s*["}]|\[\s*[{\]])/.exec(head.text)?.[0].trim()[0];
  const depth = opens === '[' ? 1 : opens ? envelopeDepth(head.text) : 0;
  // The second line counts too, since a rotated log may start in the middle of a record.
  const byLine = depth === 0 && head.lines.slice(0, 2).some((line) => jsonLines.parse(line));
  if (byLine && !head.lines[0].includes('}{')) return jsonLinesLayout(head);
  if (!opens) return undefined;

  const sample: Map<string, string>[] = [];
  new JsonSplitter(depth, (text) => {
    const record = sample.length < SAMPLE_RECORDS && jsonLines.parse(text);
    if (record) sample.push(flatten(record));
  }).split(head.bytes, 0, head.whole);

  return {
    id: 'json',
    fields: fieldsIn(sample),
    sample,
    parse: (text) => jsonLines.parse(text),
    async scan(reader) {
      let record: Fields | undefined;
      const splitter = new JsonSplitter(depth, (text, place) => {
        record = jsonLines.parse(text);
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

function envelopeDepth(text: string): number {
  const list = ENVELOPE.exec(text);
  const before = text.slice(0, list?.index ?? 0);
  if (!list || OWN_TIME.test(before)) return 0;
  let depth = 0;
  for (const [token] of before.matchAll(/"(?:[^"\\]|\\.)*"|[[\]{}]/g)) {
    if (token.length === 1 && (depth += '[{'.includes(token) ? 1 : -1) === 0) return 0;
  }
  return depth + 1;
}
