import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { Cipher, createKeyDerivationParams } from './cipher';

const PIECE = 2 ** 22;
const OVERHEAD = 28;
const recipe = { ...createKeyDerivationParams(), iterations: 1 };
const cipher = await Cipher.derive('café passphrase', recipe);
const noise = (length) => new Blob([createHash('shake256', { outputLength: length }).update('seed').digest()]);
const bytesOf = async (blob) => Buffer.from(await blob.arrayBuffer());

test.each([0, 1, PIECE, PIECE + 1])('%i bytes come back, and never look the same twice', async (size) => {
  const first = await cipher.encrypt(noise(size), 'a');
  const second = await cipher.encrypt(noise(size), 'a');
  expect((await bytesOf(first)).equals(await bytesOf(second))).toBe(false);
  const retyped = await Cipher.derive('cafe\u0301 passphrase', recipe);
  expect((await bytesOf(await retyped.decrypt(first, 'a'))).equals(await bytesOf(noise(size)))).toBe(true);
});

test('another passphrase, another place, and pieces that were cut off or swapped are refused', async () => {
  const whole = await cipher.encrypt(noise(2 * PIECE), 'a');
  const first = whole.slice(0, PIECE + OVERHEAD);
  const second = whole.slice(PIECE + OVERHEAD);
  await expect((await Cipher.derive('other', recipe)).decrypt(whole, 'a')).rejects.toThrow('damaged');
  await expect(cipher.decrypt(whole, 'b')).rejects.toThrow('damaged');
  for (const changed of [first, new Blob([second, first]), new Blob()])
    await expect(cipher.decrypt(changed, 'a')).rejects.toThrow('damaged');
});
