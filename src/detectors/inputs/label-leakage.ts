import { sum } from 'd3';
import { shiftCode, type RawColumn } from '../../learn/encode';
import { binMatrix, MAX_BINS } from '../../learn/trees/bins';

interface KeyCounts {
  total: number;
  counts: Uint32Array;
}

/**
 * How well one column tells attacks from normal records: the mean of the two recalls, when each record is given the
 * usual answer among the others with its value. Numbers are first put in bins.
 */
export function measureLabelLeakage(column: RawColumn, y: Uint8Array): number {
  const keys = toKeys(column);
  const keyCount = Math.max(MAX_BINS, (column.texts?.length ?? 0) + 1);
  const normal = { total: 0, counts: new Uint32Array(keyCount) };
  const attack = { total: 0, counts: new Uint32Array(keyCount) };
  y.forEach((label, row) => {
    const side = label === 0 ? normal : attack;
    side.counts[keys[row]]++;
    side.total++;
  });
  return (computeRecall(normal, attack) + computeRecall(attack, normal)) / 2;
}

function toKeys({ values, texts }: RawColumn): ArrayLike<number> {
  if (texts) return values.map(shiftCode);
  // Missing values are below all others, and so get a bin of their own.
  const filled = values.map((value) => (Number.isNaN(value) ? -3e38 : value));
  const x = { rows: values.length, columns: [filled], levels: [0] };
  return binMatrix(x, Math.min(MAX_BINS, values.length >> 3)).columns[0];
}

function computeRecall(own: KeyCounts, other: KeyCounts): number {
  if (!own.total) return 0;
  const hits = sum(own.counts, (count, key) => {
    // A record does not vote for itself, and a tie is right half of the time.
    const lead = (count - 1) / own.total - other.counts[key] / other.total;
    if (lead === 0) return count / 2;
    return lead > 0 ? count : 0;
  });
  return hits / own.total;
}
