import { entryOf } from '../table/groups';
import type { Random } from './random';

interface Breeding {
  population: number;
  generations: number;
  isOver: () => boolean;
}

const [FIRST_SHARE, ELITE] = [0.8, 2];

/** The fittest subset that a genetic search finds: tournaments, uniform crossover and mutation. The full set takes part. */
export function evolveSubset<T>(
  items: T[],
  fitnessOf: (subset: T[]) => number,
  { population, generations, isOver }: Breeding,
  random: Random,
): T[] {
  const known = new Map<string, number>();
  const subsetOf = (genes: boolean[]): T[] => items.filter((_, i) => genes[i]);
  const fitness = (genes: boolean[]): number =>
    entryOf(known, genes.join(), () =>
      genes.includes(true) && !(known.size && isOver()) ? fitnessOf(subsetOf(genes)) : -Infinity,
    );
  const ranked = (all: boolean[][]): boolean[][] =>
    all
      .map((genes) => ({ genes, value: fitness(genes) }))
      .sort((a, b) => b.value - a.value || 0)
      .map(({ genes }) => genes);

  let living = ranked(Array.from({ length: population }, (_, i) => items.map(() => !i || random() < FIRST_SHARE)));
  const parent = (): boolean[] => living[Math.floor(Math.min(random(), random()) * population)];
  const child = (): boolean[] => {
    const parents = [parent(), parent()];
    return items.map((_, i) => parents[Math.round(random())][i] !== random() < 1 / items.length);
  };
  for (let generation = 1; generation < generations && !isOver(); generation++) {
    living = ranked([...living.slice(0, ELITE), ...Array.from({ length: population - ELITE }, child)]);
  }
  return subsetOf(living[0]);
}
