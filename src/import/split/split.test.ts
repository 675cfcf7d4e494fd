import fc from 'fast-check';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { Cells } from '../../table/cells';
import { flattenRecord, parseJson } from '../fields';
import { CsvSplitter } from './csv';
import { JsonTemplate } from './json-template';
import { JsonSplitter } from './json';
import { LineSplitter } from './lines';

fc.configureGlobal({ seed: 3, numRuns: 500 });

/** Feeds a text in chunks of one size, as `splitBlob` does. */
function feed(splitter, text, size) {
  const bytes = new TextEncoder().encode(text);
  for (let from = 0, to = size; ; to += size) {
    from += splitter.split(bytes.slice(from, to), from, to >= bytes.length);
    if (to >= bytes.length) return;
  }
}

function csvRows(text, size = 1000, separator = ',') {
  const rows = [];
  feed(
    new CsvSplitter(separator.charCodeAt(0), ({ cells, line, unclosed }) =>
      rows.push({ cells: cells.texts(), line, unclosed }),
    ),
    text,
    size,
  );
  return rows;
}

const chunkSize = fc.integer({ min: 1, max: 40 });
const awkward = (units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 12 });

test('CSV that Papa writes reads back the same, wherever the chunks end', () => {
  const cell = awkward([...'ab,;\t"\n é€😀', '\r\n']).map((text) => `x${text}x`);
  fc.assert(
    fc.property(
      fc.array(fc.array(cell, { minLength: 1, maxLength: 4 })),
      fc.constantFrom(',', ';', '\t'),
      fc.constantFrom('\n', '\r\n', '\r'),
      chunkSize,
      (rows, delimiter, newline, size) => {
        expect(csvRows(Papa.unparse(rows, { delimiter, newline }), size, delimiter).map(({ cells }) => cells)).toEqual(
          rows,
        );
      },
    ),
  );
});

test('any text gives the same rows in any chunks', () => {
  fc.assert(
    fc.property(
      fc.string({ unit: fc.constantFrom(...'a,"\n\r é'), maxLength: 40 }),
      chunkSize,
      (text, size) => void expect(csvRows(text, size)).toEqual(csvRows(text)),
    ),
  );
});

test('a quote that never closes spoils only its own line', () => {
  expect(csvRows('1,"open,x\n2,"fine",y\n\n3,"a\nb",z\n4,"say "hi" now",w\n5,"cut')).toEqual([
    { cells: ['1', '"open', 'x'], line: 1, unclosed: true },
    { cells: ['2', 'fine', 'y'], line: 2, unclosed: false },
    { cells: ['3', 'a\nb', 'z'], line: 4, unclosed: false },
    { cells: ['4', 'say "hi" now', 'w'], line: 6, unclosed: false },
    { cells: ['5', '"cut'], line: 7, unclosed: true },
  ]);
});

test('lines are found at their offsets', () => {
  fc.assert(
    fc.property(fc.array(awkward([...'a é😀'])), chunkSize, (lines, size) => {
      const text = lines.join('\r\n');
      const found = [];
      feed(
        new LineSplitter((line, { offset, length }) =>
          found.push([
            line,
            Buffer.from(text)
              .subarray(offset, offset + length)
              .toString()
              .trim(),
          ]),
        ),
        text,
        size,
      );
      expect(found).toEqual(lines.map((line) => [line.trim(), line.trim()]).filter(([line]) => line));
    }),
  );
});

const record = fc.dictionary(
  awkward([...'ab"\\{']).map((key) => `k${key}`),
  fc.jsonValue({ maxDepth: 2 }),
  { maxKeys: 4 },
);

test('the records of a JSON array are cut out whole, wherever the chunks end', () => {
  fc.assert(
    fc.property(fc.array(record, { maxLength: 4 }), fc.constantFrom(0, 2), chunkSize, (records, indent, size) => {
      const found = [];
      feed(
        new JsonSplitter(2, (text) => found.push(JSON.parse(text))),
        JSON.stringify({ 'a]': '[{', value: records }, undefined, indent),
        size,
      );
      expect(JSON.stringify(found)).toBe(JSON.stringify(records));
    }),
  );
});

test('a line that fits a template is valid JSON, also in the values that nobody wants', () => {
  const template = new JsonTemplate('{"n":1,"s":"a"}\n');
  const cells = new Cells();
  let fitted = 0;
  fc.assert(
    fc.property(
      awkward([...'0011-+.eE']),
      awkward([...'a\\\\nu0x"\t']),
      fc.boolean(),
      (number, text, damagesNumber) => {
        const line = damagesNumber ? `{"n":${number},"s":"a"}` : `{"n":1,"s":"${text}"}`;
        cells.use(new TextEncoder().encode(`${line}\nnext`));
        const fits = template.match(cells, 0) > 0;
        expect(fits, line).toBe(parseJson(line) !== undefined);
        fitted += Number(fits);
      },
    ),
    { numRuns: 1500 },
  );
  expect(fitted).toBeGreaterThan(100);
});

test('a line that fits a template gives what JSON.parse would', () => {
  const word = awkward([...'ab"\\é,}:']);
  const alert = fc.record(
    {
      t: fc.nat(),
      a: fc.record({ s: word, tags: fc.array(word, { maxLength: 1 }) }),
      n: fc.constantFrom(null, 1.5, 'x'),
    },
    { noNullPrototype: true },
  );
  let fitted = 0;
  fc.assert(
    fc.property(alert, alert, (first, second) => {
      const template = new JsonTemplate(`${JSON.stringify(first)}\n`);
      template.keepExact(() => true);
      const cells = new Cells();
      cells.use(new TextEncoder().encode(`${JSON.stringify(second)}\nnext`));
      if (template.match(cells, 0) < 0) return;
      fitted++;
      expect(cells.texts().map((text, i) => [template.fields[i], text])).toEqual([...flattenRecord(second)]);
    }),
    { numRuns: 2000 },
  );
  expect(fitted).toBeGreaterThan(20);
});
