import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SparseColumn } from './sparse-column';

const LENGTH = 300;

test('it reads as a plain column does, and as 0 outside it', () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(LENGTH - 1), fc.nat())), (writes) => {
      const sparse = new SparseColumn(LENGTH);
      const plain = new Uint32Array(LENGTH);
      for (const [row, value] of writes) sparse.set(row, (plain[row] = value));
      expect(plain.map((_, row) => sparse.get(row))).toEqual(plain);
      expect([sparse.get(-1), sparse.get(10 * LENGTH)]).toEqual([0, 0]);
    }),
  );
});
