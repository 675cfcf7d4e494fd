import { getOrCreate } from '../table/groups';
import type { Random } from './random';

interface GeneticSettings {
  population: number;
  generations: number;
  isOver: () => boolean;
}

const FIRST_SHARE = 0.8;
const ELITE = 2;

/** The fittest subset that a genetic search finds: tournaments, uniform crossover and mutation. The full set takes part. */
export function evolveSubset<T>(
  items: T[],
  computeFitness: (subset: T[]) => number,
  { population, generations, isOver }: GeneticSettings,
  random: Random,
): T[] {
  const known = new Map<string, number>();
  const toSubset = (genes: boolean[]): T[] => items.filter((_, i) => genes[i]);
  const getFitness = (genes: boolean[]): number =>
    getOrCreate(known, genes.join(), () =>
      genes.includes(true) && !(known.size && isOver()) ? computeFitness(toSubset(genes)) : -Infinity,
    );
  const rankByFitness = (all: boolean[][]): boolean[][] =>
    all
      .map((genes) => ({ genes, value: getFitness(genes) }))
      .sort((a, b) => b.value - a.value || 0)
      .map(({ genes }) => genes);

  let individuals = rankByFitness(
    Array.from({ length: population }, (_, i) => items.map(() => !i || random() < FIRST_SHARE)),
  );
  const pickParent = (): boolean[] => individuals[Math.floor(Math.min(random(), random()) * population)];
  const createChild = (): boolean[] => {
    const parents = [pickParent(), pickParent()];
    return items.map((_, i) => parents[Math.round(random())][i] !== random() < 1 / items.length);
  };
  for (let generation = 1; generation < generations && !isOver(); generation++) {
    individuals = rankByFitness([
      ...individuals.slice(0, ELITE),
      ...Array.from({ length: population - ELITE }, createChild),
    ]);
  }
  return toSubset(individuals[0]);
}
