const IPV6 = /^(?=.*::|(?:[^:]*:){7})[\da-f:]+$/i;

/** What a cell looks like, with its numbers and words left out: `1.1.1.1`, `1`, `a`. */
function getCellPattern(cell: string): string {
  const text = cell.trim();
  if (IPV6.test(text)) return '1.1.1.1';
  return /\p{L}/u.test(text) ? 'a' : text.replace(/\d+/g, '1');
}

/**
 * A log without a header changes width when its sensor is told to leave a column out. If a short row's cells look
 * like a full row's with the gap in exactly one place, that is where the gap is.
 */
export function realignCells(cells: string[], full: string[]): string[] | undefined {
  const patterns = cells.map(getCellPattern);
  const wanted = full.map(getCellPattern);
  const missing = full.length - cells.length;
  const fits = (gap: number): boolean =>
    patterns.every((pattern, i) => !pattern || pattern === wanted[i < gap ? i : i + missing]);
  const gaps = [...Array(cells.length + 1).keys()].filter(fits);
  return gaps.length === 1 ? cells.toSpliced(gaps[0], 0, ...Array<string>(missing).fill('')) : undefined;
}
