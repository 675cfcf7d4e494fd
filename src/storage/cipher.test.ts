import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { Cipher, createKeyDerivationParams } from './cipher';

const CHUNK_BYTES = 2 ** 22;
const OVERHEAD = 28;
const keyParams = { ...createKeyDerivationParams(), iterations: 1 };
const cipher = await Cipher.derive('café passphrase', keyParams);
const createNoise = (length) => new Blob([createHash('shake256', { outputLength: length }).update('seed').digest()]);
const readBytes = async (blob) => Buffer.from(await blob.arrayBuffer());

test.each([0, 1, CHUNK_BYTES, CHUNK_BYTES + 1])('%i bytes come back, and never look the same twice', async (size) => {
  const first = await cipher.encrypt(createNoise(size), 'a');
  const second = await cipher.encrypt(createNoise(size), 'a');
  expect((await readBytes(first)).equals(await readBytes(second))).toBe(false);
  const retyped = await Cipher.derive('cafe\u0301 passphrase', keyParams);
  expect((await readBytes(await retyped.decrypt(first, 'a'))).equals(await readBytes(createNoise(size)))).toBe(true);
});

test('another passphrase, another place, and pieces that were cut off or swapped are refused', async () => {
  const whole = await cipher.encrypt(createNoise(2 * CHUNK_BYTES), 'a');
  const first = whole.slice(0, CHUNK_BYTES + OVERHEAD);
  const second = whole.slice(CHUNK_BYTES + OVERHEAD);
  await expect((await Cipher.derive('other', keyParams)).decrypt(whole, 'a')).rejects.toThrow('damaged');
  await expect(cipher.decrypt(whole, 'b')).rejects.toThrow('damaged');
  for (const changed of [first, new Blob([second, first]), new Blob()])
    await expect(cipher.decrypt(changed, 'a')).rejects.toThrow('damaged');
});
