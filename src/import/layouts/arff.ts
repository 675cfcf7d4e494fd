// Weka's attribute-relation format: https://waikato.github.io/weka-wiki/formats_and_processing/arff_stable/
import { InputError } from '../../model/errors';
import { Cells } from '../../table/cells';
import { splitBlob } from '../split/chunks';
import { LineSplitter } from '../split/lines';
import { SAMPLE_RECORDS, type FileHead, type FileLayout } from './layout';

const QUOTED = String.raw`'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"`;
const ATTRIBUTE = new RegExp(String.raw`^@attribute\s+(${QUOTED}|[^\s{]+)\s*(.*)$`, 'i');
const CELL = new RegExp(String.raw`(?<=^|[,\t]) *((?:\d+ +)?(?:${QUOTED}) *(?=[,\t]|$)|[^,\t]*)`, 'g');
/** A record may end in its weight. */
const WEIGHT = /,\s*\{[\d.]+\}$/;

const unquote = (text: string): string =>
  /^(['"]).*\1$/.test(text) ? text.slice(1, -1).replace(/\\(.)/g, '$1') : text;
const splitCells = (text: string): string[] =>
  /['"]/.test(text) ? Array.from(text.matchAll(CELL), ([, cell]) => cell.trim()) : text.split(/ *(?:,\t*|\t) */);

export function detectArffLayout(head: FileHead): FileLayout | undefined {
  if (!/^@relation\s/i.test(head.lines.find((line) => !line.startsWith('%')) ?? '')) return undefined;
  const dataLine = /^[ \t]*@data\b.*$/im.exec(head.text);
  if (!dataLine) throw new InputError('it is an ARFF file with no “@data” line');
  const header = head.text.slice(0, dataLine.index + dataLine[0].length);
  const attributes = header.split(head.newline).flatMap((line) => {
    const [, name, type] = ATTRIBUTE.exec(line.trim()) ?? [];
    const listed = name && /^\{(.*)\}/.exec(type)?.[1];
    // What a sparse record leaves out is 0, or the first value listed.
    return name
      ? [{ name: unquote(name), isNominal: !!listed, zero: listed ? unquote(splitCells(listed.trim())[0]) : '0' }]
      : [];
  });
  const fields = attributes.map(({ name }) => name);

  function parseValues(text: string): string[] {
    const line = text.replace(WEIGHT, '');
    if (!line.startsWith('{')) return splitCells(line).map(unquote);
    const values = attributes.map(({ zero }) => zero);
    for (const cell of splitCells(line.slice(1, -1).trim())) {
      const [, place, value] = /^(\d{1,5})\s+(.*)$/.exec(cell) ?? [];
      if (place) values[Number(place)] = unquote(value);
    }
    return values;
  }
  const toEntries = (values: string[]) => fields.map((field, i) => [field, values[i] ?? ''] as const);
  const isRecord = (line: string): boolean => !/^[%@]/.test(line);

  return {
    id: 'arff',
    fields,
    nominal: attributes.flatMap(({ name, isNominal }) => (isNominal ? [name] : [])),
    sample: head.lines
      .filter(isRecord)
      .slice(0, SAMPLE_RECORDS)
      .map((line) => new Map(toEntries(parseValues(line)))),
    parse: (text) => Object.fromEntries(toEntries(parseValues(text.trim()))),
    scan(reader) {
      const rows = reader.rows?.(fields);
      const cells = new Cells();
      const splitter = new LineSplitter((line, place) => {
        if (!isRecord(line)) return;
        const values = parseValues(line);
        const read = () =>
          rows?.read(cells.fill(values), place) ?? reader.record(Object.fromEntries(toEntries(values)), place);
        const countMismatch = `it has ${values.length} values, but the file declares ${fields.length} attributes`;
        reader.tally.note(values.length === fields.length ? read() : countMismatch, place.line);
      }, head.newline);
      return splitBlob(head.blob, head.start, splitter, reader.afterChunk);
    },
  };
}
