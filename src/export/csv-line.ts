import Papa from 'papaparse';
import { guardFormulas } from '../model/spreadsheet';

export const csvCells = (cells: unknown[]): string =>
  Papa.unparse([cells.map((cell) => (typeof cell === 'string' ? guardFormulas(cell) : cell))]);

export const csvLine = (cells: unknown[]): string => `${csvCells(cells)}\r\n`;
