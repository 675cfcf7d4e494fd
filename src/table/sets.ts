/** Union-find over the integers from 0. The smallest member stands for its set. */
export class DisjointSets {
  private readonly parents: number[] = [];

  find(item: number): number {
    const { parents } = this;
    while (parents.length <= item) parents.push(parents.length);
    while (parents[item] !== item) item = parents[item] = parents[parents[item]];
    return item;
  }

  /** False if they were already in one set. */
  join(a: number, b: number): boolean {
    const rootA = this.find(a);
    const rootB = this.find(b);
    this.parents[Math.max(rootA, rootB)] = Math.min(rootA, rootB);
    return rootA !== rootB;
  }
}

export const distinct = <T>(items: Iterable<T>): T[] => [...new Set(items)];
