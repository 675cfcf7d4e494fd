// A journal is a list, but after a merge some of its entries were made without knowledge of each other.
import type { JournalEntry } from '../../model/triage';
import { getOrCreate } from '../../table/groups';

export interface CausalNode<T> {
  id: string;
  item: T;
  /** The ids of what must come before it. */
  parents: Set<string>;
}

/** Each after its parents, and otherwise by `compare`. Where the parents form a circle, `compare` breaks it. */
export function sortCausally<T>(nodes: CausalNode<T>[], compare: (a: T, b: T) => number): CausalNode<T>[] {
  const ranked = nodes.toSorted((a, b) => compare(a.item, b.item));
  const unsortedParents = ranked.map(({ parents }) => parents.size);
  const children = new Map<string, number[]>();
  ranked.forEach(({ parents }, rank) =>
    parents.forEach((parent) => getOrCreate(children, parent, () => []).push(rank)),
  );
  const unsorted = new Set(ranked.keys());
  const ready = new Set([...unsorted].filter((rank) => !unsortedParents[rank]));
  const sorted: CausalNode<T>[] = [];
  while (unsorted.size) {
    const rank = [...(ready.size ? ready : unsorted)].reduce((a, b) => Math.min(a, b));
    ready.delete(rank);
    unsorted.delete(rank);
    sorted.push(ranked[rank]);
    for (const child of children.get(ranked[rank].id) ?? []) {
      unsortedParents[child]--;
      if (!unsortedParents[child] && unsorted.has(child)) ready.add(child);
    }
  }
  return sorted;
}

/** For each entry, the latest ones that its author had seen. */
export function findParents(journal: readonly JournalEntry[]): Map<string, string[]> {
  const parents = new Map<string, string[]>();
  const heads = new Set<string>();
  for (const { id, after } of journal) {
    const own = after?.filter((parent) => parents.has(parent)) ?? [...heads];
    parents.set(id, own);
    for (const parent of own) heads.delete(parent);
    heads.add(id);
  }
  return parents;
}

/** The inverse of `findParents`: an entry names its parents only if it does not follow all that stand before it. */
export function writeParents(sorted: CausalNode<JournalEntry>[]): JournalEntry[] {
  const placed = new Set<string>();
  const heads = new Set<string>();
  return sorted.map(({ id, item: { after: _, ...entry }, parents }) => {
    const own = [...parents].filter((parent) => placed.has(parent)).sort();
    for (const parent of own) heads.delete(parent);
    const followsAll = !heads.size;
    heads.add(id);
    placed.add(id);
    return followsAll ? entry : { ...entry, after: own };
  });
}

/** Says whether the author of one entry had seen another. */
export type HasSeen = (later: JournalEntry, earlier: JournalEntry) => boolean;

/** By vector clocks, with one place for each unbroken line of entries. */
export function traceCausality(journal: readonly JournalEntry[]): HasSeen {
  const stamps = new Map<string, { line: number; clock: number[] }>();
  const lineLengths: number[] = [];
  for (const [id, parents] of findParents(journal)) {
    const before = parents.flatMap((parent) => stamps.get(parent) ?? []);
    const continued = before.find(({ line, clock }) => clock[line] === lineLengths[line]);
    const line = continued?.line ?? lineLengths.push(0) - 1;
    const clock = lineLengths.map((_, other) => Math.max(0, ...before.map((stamp) => stamp.clock.at(other) ?? 0)));
    clock[line] = ++lineLengths[line];
    stamps.set(id, { line, clock });
  }
  return (later, earlier) => {
    const { line = 0, clock = [] } = stamps.get(earlier.id) ?? {};
    return (stamps.get(later.id)?.clock.at(line) ?? 0) >= clock[line];
  };
}
