import { expect, test } from 'vitest';
import { encodeIntoChunks } from './text-chunks';

test('no text is lost or cut between chunks, however wide its characters and however long it is', () => {
  const texts = [...Array(3000).fill('a−😀'.repeat(50)), '−'.repeat(500_000), 'end'];
  const chunks = [...encodeIntoChunks(texts)];
  expect(chunks.length).toBeGreaterThan(2);
  expect(Buffer.concat(chunks).equals(Buffer.from(texts.join('')))).toBe(true);
});
