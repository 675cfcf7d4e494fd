import fc from 'fast-check';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { guardFormulas, unguardFormulas } from '../model/spreadsheet';
import { formatCsvLine } from './csv-line';

const cell = fc.string({ unit: fc.constantFrom(...`=+-@;,\t\r\n"' x1`), maxLength: 8 });
const OPTIONS = { seed: 1, numRuns: 3000, examples: [[['x;=1+3']], [['x\n=1+3']], [['x;"=1+3']]] };
const isFormula = (text) => /^[" ]*[=+\-@]/.test(text) && !/^-[\d.]+$/.test(text);

test('no cell is a formula, whichever separator the spreadsheet expects', () => {
  fc.assert(
    fc.property(fc.array(cell, { minLength: 1 }), (cells) => {
      const line = formatCsvLine(['first', ...cells]);
      expect(Papa.parse(line, { delimiter: ',', newline: '\r\n' }).data.flat().filter(isFormula)).toEqual([]);
      expect(line.split(/[;\t\r\n]/).filter(isFormula)).toEqual([]);
    }),
    OPTIONS,
  );
});

test('cells are quoted as Papa Parse quotes them, and their guards come off again', () => {
  fc.assert(
    fc.property(fc.array(cell, { minLength: 1 }), (cells) => {
      expect(formatCsvLine(cells)).toBe(`${Papa.unparse([cells.map(guardFormulas)])}\r\n`);
      const [row] = Papa.parse(formatCsvLine(['first', ...cells]), { delimiter: ',', newline: '\r\n' }).data;
      expect(row.slice(1).map(unguardFormulas)).toEqual(cells);
    }),
    OPTIONS,
  );
});

test('a negative number stays a number', () => {
  expect(formatCsvLine([-1.5, '-2'])).toBe('-1.5,-2\r\n');
});
