import { expect, test, vi } from 'vitest';
import { collectBlob, streamRange } from './blobs';

test('a blob holds each chunk as it was written, also from one reused buffer', async () => {
  const buffer = new Uint8Array(2);
  const blob = await collectBlob('text/csv', async (write) => {
    for (const letter of 'abc') await write(buffer.fill(letter.charCodeAt(0)));
  });
  expect([await blob.text(), blob.type]).toEqual(['aabbcc', 'text/csv']);
});

test('a producer that fails half-way gives its own error, and no blob', async () => {
  const collecting = collectBlob('text/csv', async (write) => {
    await write(new Uint8Array(2));
    throw new RangeError('too many nodes');
  });
  await expect(collecting).rejects.toThrow(new RangeError('too many nodes'));
});

test('the ranges of a small blob are streamed from one read', async () => {
  const blob = new Blob(['abcdef']);
  const read = vi.spyOn(blob, 'arrayBuffer');
  const readRange = (start: number, end: number) => new Response(streamRange(blob, start, end)).text();
  expect([await readRange(1, 3), await readRange(4, 99), await readRange(6, 6)]).toEqual(['bc', 'ef', '']);
  expect(read).toHaveBeenCalledTimes(1);
});
