import Papa from 'papaparse';
import { guardFormulas } from '../model/spreadsheet';

export const formatCsvCells = (cells: unknown[]): string =>
  Papa.unparse([cells.map((cell) => (typeof cell === 'string' ? guardFormulas(cell) : cell))]);

export const formatCsvLine = (cells: unknown[]): string => `${formatCsvCells(cells)}\r\n`;
