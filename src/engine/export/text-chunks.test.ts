import { expect, test } from 'vitest';
import { decodeChunks } from '../../testing/engine';
import { encodeIntoChunks } from './text-chunks';

test('no text is lost or cut between chunks, however wide its characters and however long it is', () => {
  const texts = [...Array(3000).fill('a−😀'.repeat(50)), '−'.repeat(500_000), 'end'];
  expect([...encodeIntoChunks(texts)].length).toBeGreaterThan(2);
  expect(decodeChunks(encodeIntoChunks(texts)) === texts.join('')).toBe(true);
});
