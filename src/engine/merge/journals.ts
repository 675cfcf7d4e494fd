import { withoutRows, type Entry, type Match, type Rows } from '../../model/triage';
import { compareText } from '../../table/order';
import { findParents, sortCausally, writeParents, type Ordered } from './causal-order';

/** Every entry of both, each after all that its author had seen. Clocks decide only what that leaves open. */
export function mergeJournals(one: readonly Entry[], other: readonly Entry[]): Entry[] {
  const nodes = new Map<string, Ordered<Entry>>();
  for (const journal of [one, other]) {
    const parents = findParents(journal);
    for (const { after: _, ...entry } of journal) {
      const known = nodes.get(entry.id);
      nodes.set(entry.id, {
        id: entry.id,
        item: known ? reconcile(known.item, entry) : entry,
        parents: new Set([...(known?.parents ?? []), ...(parents.get(entry.id) ?? [])]),
      });
    }
  }
  return writeParents(sortCausally([...nodes.values()], (a, b) => a.at - b.at || compareText(a.id, b.id)));
}

/** The same for equal values, in whatever order their keys stand. */
export const canonicalJson = (value: unknown): string =>
  JSON.stringify(value, (_, item: unknown) =>
    item && typeof item === 'object' && !Array.isArray(item)
      ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => compareText(a, b)))
      : item,
  );

/** A copy may have rewritten an entry to keep its meaning, as when a file left. It then holds the rows of both. */
function reconcile(one: Entry, other: Entry): Entry {
  const [first, second] = [one, other].map((entry) => canonicalJson(withoutRows(entry)));
  const fuller = (first.length - second.length || compareText(first, second)) >= 0 ? one : other;
  const { action } = fuller;
  if (!('steps' in action)) return fuller;
  const rowsAt = (entry: Entry, step: number) => ('steps' in entry.action ? entry.action.steps.at(step)?.rows : []);
  const steps = action.steps.map((match, i): Match => ({
    ...match,
    rows: uniteRows(rowsAt(one, i), rowsAt(other, i)),
  }));
  return { ...fuller, action: { ...action, steps } };
}

function uniteRows(one?: Rows[], other?: Rows[]): Rows[] | undefined {
  if (!one || !other || canonicalJson(one) === canonicalJson(other)) return one ?? other;
  const byText = new Map([...one, ...other].map((rows) => [canonicalJson(rows), rows]));
  return [...byText].sort(([a], [b]) => compareText(a, b)).map(([, rows]) => rows);
}

/** For entries whose alerts now lie in a file of another key. */
export function renameOrigins(journal: readonly Entry[], names: ReadonlyMap<string, string>): Entry[] {
  const rename = (rows: Rows): Rows => ({ ...rows, origin: names.get(rows.origin) ?? rows.origin });
  return journal.map((entry) => {
    const { action } = entry;
    if (!names.size || !('steps' in action)) return entry;
    const steps = action.steps.map((match) => ({ ...match, rows: match.rows?.map(rename) }));
    return { ...entry, action: { ...action, steps } };
  });
}
