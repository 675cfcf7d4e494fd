import Papa from 'papaparse';

// Papa's own pattern misses a formula that has a line break in it. A plain negative number is none.
const FORMULA = /^(?!-[\d.]+$)[=+\-@\t\r]/;

/** A cell that a spreadsheet would run as a formula gets a quote in front, and stays text. */
export const csvCells = (cells: unknown[]): string => Papa.unparse([cells], { escapeFormulae: FORMULA });

export const csvLine = (cells: unknown[]): string => `${csvCells(cells)}\r\n`;
