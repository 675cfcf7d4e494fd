import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatIsoTime } from '../model/time';
import { ByteWriter } from './byte-writer';

test('texts, counts, times and copies come out as their strings would', () => {
  const text = fc
    .string({ unit: 'grapheme', maxLength: 300, size: 'max' })
    .chain((wide) => fc.constantFrom(wide, 'a'.repeat(wide.length)));
  const row = fc.tuple(
    text,
    fc.nat(),
    fc.integer({ min: -1e15, max: 1e15 }).map((quarters) => quarters / 4),
  );
  const property = fc.property(fc.array(row), (rows) => {
    const out = new ByteWriter();
    for (const [words, count, time] of rows) {
      out.writeText(words);
      out.writeCount(count);
      out.writeIsoTime(time);
    }
    const copy = new ByteWriter();
    copy.copyFrom(out, 0, out.length);
    const expected = rows.map(([words, count, time]) => `${words}${count}${formatIsoTime(time)}`).join('');
    expect(Buffer.from(copy.take()).toString()).toBe(expected);
  });
  fc.assert(property, { seed: 1 });
});
