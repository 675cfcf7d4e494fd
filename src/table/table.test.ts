import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Cells } from './cells';
import { Dictionary } from './dictionary';
import { RowGroups } from './groups';
import { argsort } from './order';
import { TupleIndex } from './tuple-index';

fc.configureGlobal({ seed: 1, numRuns: 200 });

test('argsort is a stable sort, down to the last bit', () => {
  const time = fc.oneof(
    fc.integer({ min: 0, max: 5 }),
    fc.double({ min: 1.7e12, max: 1.7e12 + 0.01, noNaN: true }),
    fc.nat(),
  );
  fc.assert(
    fc.property(fc.array(time, { maxLength: 300 }), (values) => {
      expect([...argsort(Float64Array.from(values))]).toEqual([...values.keys()].sort((a, b) => values[a] - values[b]));
    }),
  );
});

test.each([0, 256, 5000, 100_000])('a tuple index with room for %i numbers tuples in order of first sight', (room) => {
  const index = new TupleIndex(room);
  const tuples = Array.from({ length: 20_000 }, (_, i) => [0xffff0000 + (i % 300), -(i % 7), Math.floor(i / 3)]);
  expect(tuples.map((tuple) => index.add(...tuple))).toEqual([...tuples.keys()]);
  expect(tuples.map((tuple) => index.find(...tuple))).toEqual([...tuples.keys()]);
  expect(index.find(1, 2, 3)).toBe(-1);
});

test('a dictionary converts each distinct cell once', () => {
  fc.assert(
    fc.property(
      fc.array(fc.string({ unit: 'grapheme', maxLength: 9 }).map((text) => text.replaceAll('\ufeff', ''))),
      (texts) => {
        const dictionary = new Dictionary((text) => text);
        const cells = new Cells().fill([...texts, ...texts]);
        expect(cells.texts().map((_, cell) => dictionary.decode(cells, cell))).toEqual([...texts, ...texts]);
        expect(dictionary.size).toBe(new Set(texts).size);
      },
    ),
  );
});

test('groups keep the order of their rows and leave out negative keys', () => {
  const groups = new RowGroups(Int32Array.of(2, 0, -1, 2, 0), 3);
  expect([0, 1, 2].map((key) => [...groups.getRows(key)])).toEqual([[1, 4], [], [0, 3]]);
});
