import { mean } from 'd3';
import type { RawColumn } from '../../learn/encode';
import { binMatrix } from '../../learn/trees/bins';

/**
 * How well one column tells attacks from normal records: the mean of the two recalls, when each record is given the
 * usual answer among the others with its value. Numbers are first put in bins.
 */
export function measureLabelLeakage({ values, texts }: RawColumn, y: Uint8Array): number {
  const keys = texts
    ? values.map((code) => code + 1 || 0)
    : binMatrix(
        { rows: y.length, columns: [values.map((value) => (Number.isNaN(value) ? -3e38 : value))], levels: [0] },
        Math.min(256, y.length >> 3),
      ).columns[0];
  const counts = [0, 1].map(() => new Uint32Array(Math.max(256, (texts?.length ?? 0) + 1)));
  const totals = [0, 0];
  y.forEach((label, row) => {
    counts[Math.sign(label)][keys[row]]++;
    totals[Math.sign(label)]++;
  });
  const countHits = (side: number): number =>
    counts[side].reduce((hits, count, key) => {
      const lead = (count - 1) / totals[side] - counts[1 - side][key] / totals[1 - side];
      return hits + (lead > 0 ? count : lead === 0 ? count / 2 : 0);
    }, 0);
  return mean(totals, (total, side) => (total ? countHits(side) / total : 0)) ?? 0;
}
