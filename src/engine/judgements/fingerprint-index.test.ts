import fc from 'fast-check';
import { expect, test } from 'vitest';
import { NONE } from '../../table/columns';
import { FingerprintIndex } from './fingerprint-index';

function listFingerprints(digests: number[][], turn = digests.length) {
  const index = new FingerprintIndex(Int32Array.from(digests.flat()));
  while (index.size < digests.length) index.growTo(Math.min(digests.length, index.size + turn));
  return { index, prints: digests.map((_, row) => [index.getHigh(row), index.getLow(row)]) };
}

test('a repeat adds its place among the identical rows, as saved cases expect', () => {
  const digests = [7, 9, 7, 7].map((high) => [high, 2 ** 31 - 2]);
  expect(listFingerprints(digests).prints).toEqual([
    [7, 2 ** 31 - 2],
    [9, 2 ** 31 - 2],
    [7, 2 ** 31 - 1],
    [7, -(2 ** 31)],
  ]);
});

test('each fingerprint leads back to its own row, also where a repeat runs into another digest', () => {
  const word = fc.integer({ min: -3, max: 3 });
  fc.assert(
    fc.property(fc.array(fc.tuple(word, word), { size: 'medium' }), fc.integer({ min: 1, max: 9 }), (digests, turn) => {
      const { index, prints } = listFingerprints(digests, turn);
      expect(prints.map(([high, low]) => index.findRow(high, low))).toEqual([...digests.keys()]);
      expect(index.findRow(4, 0)).toBe(NONE);
    }),
  );
});
