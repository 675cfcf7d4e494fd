import { randomLcg, randomNormal, shuffler } from 'd3';

export type Random = () => number;

/** A generator for each combination of numbers. They are mixed first, since close seeds would start alike. */
export function createRandom(...seeds: number[]): Random {
  let mixed = 0x9e3779b9;
  for (const seed of seeds) {
    mixed = Math.imul(mixed ^ seed, 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    mixed ^= mixed >>> 16;
  }
  return randomLcg((mixed >>> 0) / 2 ** 32);
}

export const createGaussian = (random: Random): Random => randomNormal.source(random)();

export function createIndexRange(length: number): Uint32Array {
  const numbers = new Uint32Array(length);
  for (let i = 0; i < length; i++) numbers[i] = i;
  return numbers;
}

/** In place. */
export const shuffle = (items: Uint32Array, random: Random): Uint32Array => shuffler(random)(items);

/** Up to `count` of the items, in their own order. */
export function sampleInOrder(items: Uint32Array, count: number, random: Random): Uint32Array {
  if (items.length <= count) return items;
  const chosen = new Uint32Array(count);
  for (let i = 0, taken = 0; taken < count; i++) {
    if (random() * (items.length - i) < count - taken) chosen[taken++] = items[i];
  }
  return chosen;
}
