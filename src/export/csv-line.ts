import { guardFormulas } from '../model/spreadsheet';

export type CsvCell = string | number | null | undefined;

const NEEDS_QUOTES = /[",\r\n\ufeff]|^ | $/;

/** Quotes as Papa Parse does, which sets itself up for each call and is too slow for a million rows. */
export function formatCsvCell(cell: CsvCell): string {
  if (typeof cell !== 'string') return String(cell ?? '');
  const text = guardFormulas(cell);
  return NEEDS_QUOTES.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export const formatCsvCells = (cells: CsvCell[]): string => cells.map(formatCsvCell).join();

export const formatCsvLine = (cells: CsvCell[]): string => `${formatCsvCells(cells)}\r\n`;
