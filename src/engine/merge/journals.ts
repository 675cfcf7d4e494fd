import { omitFingerprints, type JournalEntry, type StepMatch, type RowFingerprints } from '../../model/triage';
import { compareText } from '../../table/order';
import { toCanonicalJson } from './canonical-json';
import { findParents, sortCausally, writeParents, type CausalNode } from './causal-order';

/** Every entry of both, each after all that its author had seen. Clocks decide only what that leaves open. */
export function mergeJournals(one: readonly JournalEntry[], other: readonly JournalEntry[]): JournalEntry[] {
  const nodes = new Map<string, CausalNode<JournalEntry>>();
  for (const journal of [one, other]) {
    const parents = findParents(journal);
    for (const { after: _, ...entry } of journal) {
      const known = nodes.get(entry.id);
      nodes.set(entry.id, {
        id: entry.id,
        item: known ? reconcileEntries(known.item, entry) : entry,
        parents: new Set([...(known?.parents ?? []), ...(parents.get(entry.id) ?? [])]),
      });
    }
  }
  return writeParents(sortCausally([...nodes.values()], (a, b) => a.at - b.at || compareText(a.id, b.id)));
}

/** A copy may have rewritten an entry to keep its meaning, as when a file left. It then holds the rows of both. */
function reconcileEntries(one: JournalEntry, other: JournalEntry): JournalEntry {
  const [first, second] = [one, other].map((entry) => toCanonicalJson(omitFingerprints(entry)));
  const fuller = (first.length - second.length || compareText(first, second)) >= 0 ? one : other;
  const { action } = fuller;
  if (!('steps' in action)) return fuller;
  const getStepRows = (entry: JournalEntry, step: number) =>
    'steps' in entry.action ? entry.action.steps.at(step)?.rows : [];
  const steps = action.steps.map((match, i): StepMatch => ({
    ...match,
    rows: mergeRows(getStepRows(one, i), getStepRows(other, i)),
  }));
  return { ...fuller, action: { ...action, steps } };
}

function mergeRows(one?: RowFingerprints[], other?: RowFingerprints[]): RowFingerprints[] | undefined {
  if (!one || !other || toCanonicalJson(one) === toCanonicalJson(other)) return one ?? other;
  const byText = new Map([...one, ...other].map((rows) => [toCanonicalJson(rows), rows]));
  return [...byText].sort(([a], [b]) => compareText(a, b)).map(([, rows]) => rows);
}

/** For entries whose alerts now lie in a file of another key. */
export function renameOrigins(journal: readonly JournalEntry[], names: ReadonlyMap<string, string>): JournalEntry[] {
  const rename = (rows: RowFingerprints): RowFingerprints => ({
    ...rows,
    origin: names.get(rows.origin) ?? rows.origin,
  });
  return journal.map((entry) => {
    const { action } = entry;
    if (!names.size || !('steps' in action)) return entry;
    const steps = action.steps.map((match) => ({ ...match, rows: match.rows?.map(rename) }));
    return { ...entry, action: { ...action, steps } };
  });
}
