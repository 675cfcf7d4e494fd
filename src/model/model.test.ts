import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toBase36 } from './id';
import { formatIsoTime } from './time';
import { formatNumber } from './format';

const seeded = { seed: 1, numRuns: 2000 };

test('times are written as Date writes them', () => {
  const steps = fc.array(fc.double({ min: -90_000, max: 90_000, noNaN: true }));
  fc.assert(
    fc.property(fc.integer({ min: -3e12, max: 5e12 }), steps, (start, offsets) => {
      for (const offset of offsets)
        expect(formatIsoTime(start + offset)).toBe(new Date(Math.floor(start + offset)).toISOString());
    }),
    seeded,
  );
});

test('ids are written in base 36', () => {
  fc.assert(
    fc.property(fc.oneof(fc.nat(), fc.maxSafeNat()), (value) => void expect(toBase36(value)).toBe(value.toString(36))),
    seeded,
  );
});

test('numbers get separators from a thousand', () => {
  expect([0, 999, 1000, -1000, 0.12345].map(formatNumber)).toEqual(['0', '999', '1,000', '-1,000', '0.123']);
});
