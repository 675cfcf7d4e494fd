import { XMLParser } from 'fast-xml-parser';
import { InputError } from '../../model/errors';
import { LIMITS } from '../../model/limits';
import { formatBytes } from '../../model/format';
import { flattenRecord } from '../fields';
import { SCAN_REPORTS } from '../inventory/scan-reports';
import { listSampleFields, SAMPLE_RECORDS, type FileHead, type FileLayout } from './layout';

/** A scanner's report. Its hosts or findings are the records. */
export async function createXmlLayout({ blob, text: start }: FileHead): Promise<FileLayout> {
  const report = SCAN_REPORTS.find(({ root }) => root.test(start));
  if (!report) throw new InputError('it is XML or HTML, but not a report from nmap, Nessus or OpenVAS');
  if (blob.size > LIMITS.wholeFileBytes)
    throw new InputError(`it is over the limit of ${formatBytes(LIMITS.wholeFileBytes)} for XML`);

  const text = await blob.text();
  const parser = new XMLParser({ ignoreAttributes: false, attributeNamePrefix: '', parseTagValue: false });
  const toRecord = report.createReader(start);
  const parse = (element: string) => {
    try {
      return toRecord((parser.parse(element) as Record<string, unknown>)[report.element]);
    } catch {
      return undefined;
    }
  };
  // Parsed one by one, so that each has its line, and a report that was cut off keeps its whole records.
  const records = splitElements(text, report.element).map(({ element, line }) => ({
    record: element && parse(element),
    line,
  }));
  const sample = records.slice(0, SAMPLE_RECORDS).flatMap(({ record }) => (record ? [flattenRecord(record)] : []));
  return {
    id: report.id,
    fields: listSampleFields(sample),
    sample,
    isScanReport: true,
    parse,
    scan(reader) {
      for (const { record, line } of records) {
        const place = { line, offset: 0, length: 0 };
        reader.tally.note(record ? reader.record(record, place) : 'its XML is damaged or cut off', line);
      }
      return Promise.resolve();
    },
  };
}

/** The outermost elements with this tag. One that never closes has no text. */
function splitElements(text: string, tag: string): { element: string; line: number }[] {
  const found: { element: string; line: number }[] = [];
  let depth = 0;
  let start = 0;
  let line = 1;
  for (const match of text.matchAll(new RegExp(`\\n|<${tag}(?:\\s[^<>\\n]*/>|(?=[\\s>]))|</${tag}>`, 'g'))) {
    if (match[0] === '\n') line++;
    // OpenVAS's notes refer to their result with an empty element.
    else if (match[0].endsWith('/>')) continue;
    else if (match[0][1] !== '/') {
      if (depth++ > 0) continue;
      start = match.index;
      found.push({ element: '', line });
    } else if (depth > 0 && --depth === 0)
      found[found.length - 1].element = text.slice(start, match.index + match[0].length);
  }
  return found;
}
