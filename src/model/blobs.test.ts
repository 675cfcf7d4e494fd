import { setImmediate } from 'node:timers/promises';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { collectBlob } from './blobs';

/** As in a browser, it copies each chunk before it reads on, and hides why a stream failed. */
class BrowserResponse {
  constructor(private readonly stream: ReadableStream<Uint8Array<ArrayBuffer>>) {}

  async blob(): Promise<Blob> {
    const reader = this.stream.getReader();
    const copies: BlobPart[] = [];
    for (;;) {
      const { value } = await reader.read().catch(() => Promise.reject(new TypeError('Failed to fetch')));
      if (!value) return new Blob(copies);
      await setImmediate();
      copies.push(value.slice());
    }
  }
}

beforeEach(() => void vi.stubGlobal('Response', BrowserResponse));
afterEach(() => void vi.unstubAllGlobals());

async function* writeLetters(failure?: Error): AsyncGenerator<Uint8Array> {
  const buffer = new Uint8Array(2);
  for (const letter of 'abc') yield buffer.fill(letter.charCodeAt(0));
  if (failure) await Promise.reject(failure);
}

test('a blob holds each chunk as it was written, also from one reused buffer', async () => {
  const blob = await collectBlob('text/csv', writeLetters());
  expect([await blob.text(), blob.type]).toEqual(['aabbcc', 'text/csv']);
});

test('a producer that fails half-way gives its own error, and no blob', async () => {
  const failure = new RangeError('too many nodes');
  await expect(collectBlob('text/csv', writeLetters(failure))).rejects.toThrow(failure);
});
