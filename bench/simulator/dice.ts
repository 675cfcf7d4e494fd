import { randomExponential, randomPoisson } from 'd3';
import { randomFrom } from '../../src/learn/random';

/** Seeded random choices. */
export class Dice {
  readonly random: () => number;

  constructor(...seeds: number[]) {
    this.random = randomFrom(...seeds);
  }

  chance(probability: number): boolean {
    return this.random() < probability;
  }

  between(low: number, high: number): number {
    return low + this.random() * (high - low);
  }

  /** Every order of magnitude between the two is as likely. */
  scale(low: number, high: number): number {
    return low * (high / low) ** this.random();
  }

  integer(low: number, high: number): number {
    return Math.floor(this.between(low, high + 1));
  }

  pick<T>(items: readonly T[]): T {
    return items[this.integer(0, items.length - 1)];
  }

  /** Up to `count` different items. */
  some<T>(items: readonly T[], count: number): T[] {
    const left = [...items];
    return Array.from(
      { length: Math.min(count, left.length) },
      () => left.splice(this.integer(0, left.length - 1), 1)[0],
    );
  }

  delay(mean: number): number {
    return randomExponential.source(this.random)(1 / mean)();
  }

  count(mean: number): number {
    return randomPoisson.source(this.random)(mean)();
  }
}
