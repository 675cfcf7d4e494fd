import { getOrCreate } from '../table/groups';
import type { Random } from './random';

interface GeneticSettings {
  population: number;
  generations: number;
  isOver: () => boolean;
}

/** The share of the items that a member of the first generation has. */
const INITIAL_SHARE = 0.8;
/** This many of the fittest go on unchanged. */
const ELITE_COUNT = 2;

/** The fittest subset that a genetic search finds: tournaments, uniform crossover and mutation. The full set takes part. */
export function evolveSubset<T>(
  items: T[],
  computeFitness: (subset: T[]) => number,
  { population, generations, isOver }: GeneticSettings,
  random: Random,
): T[] {
  const fitnessByGenes = new Map<string, number>();
  const toSubset = (genes: boolean[]): T[] => items.filter((_, i) => genes[i]);
  const getFitness = (genes: boolean[]): number =>
    getOrCreate(fitnessByGenes, genes.join(), () => {
      const isTooLate = (): boolean => fitnessByGenes.size > 0 && isOver();
      return !genes.includes(true) || isTooLate() ? -Infinity : computeFitness(toSubset(genes));
    });
  const rankByFitness = (all: boolean[][]): boolean[][] =>
    all
      .map((genes) => ({ genes, value: getFitness(genes) }))
      .sort((a, b) => b.value - a.value || 0)
      .map(({ genes }) => genes);

  let individuals = rankByFitness(
    Array.from({ length: population }, (_, i) => items.map(() => i === 0 || random() < INITIAL_SHARE)),
  );
  // The better of two that are drawn.
  const pickParent = (): boolean[] => individuals[Math.floor(Math.min(random(), random()) * population)];
  const createChild = (): boolean[] => {
    const parents = [pickParent(), pickParent()];
    return items.map((_, i) => {
      const inherited = parents[Math.round(random())][i];
      const mutates = random() < 1 / items.length;
      return mutates ? !inherited : inherited;
    });
  };
  for (let generation = 1; generation < generations && !isOver(); generation++) {
    individuals = rankByFitness([
      ...individuals.slice(0, ELITE_COUNT),
      ...Array.from({ length: population - ELITE_COUNT }, createChild),
    ]);
  }
  return toSubset(individuals[0]);
}
