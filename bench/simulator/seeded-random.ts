import { randomExponential, randomPoisson } from 'd3';
import { createRandom } from '../../src/learn/random';

/** Seeded random choices. */
export class SeededRandom {
  readonly random: () => number;

  constructor(...seeds: number[]) {
    this.random = createRandom(...seeds);
  }

  chance(probability: number): boolean {
    return this.random() < probability;
  }

  uniform(low: number, high: number): number {
    return low + this.random() * (high - low);
  }

  /** Every order of magnitude between the two is as likely. */
  logUniform(low: number, high: number): number {
    return low * (high / low) ** this.random();
  }

  integer(low: number, high: number): number {
    return Math.floor(this.uniform(low, high + 1));
  }

  pick<T>(items: readonly T[]): T {
    return items[this.integer(0, items.length - 1)];
  }

  /** Up to `count` different items. */
  sample<T>(items: readonly T[], count: number): T[] {
    const left = [...items];
    return Array.from(
      { length: Math.min(count, left.length) },
      () => left.splice(this.integer(0, left.length - 1), 1)[0],
    );
  }

  exponential(mean: number): number {
    return randomExponential.source(this.random)(1 / mean)();
  }

  poisson(mean: number): number {
    return randomPoisson.source(this.random)(mean)();
  }
}
