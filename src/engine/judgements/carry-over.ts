// When a case's files change, the journal is brought along, so that it keeps meaning the same alerts and devices.
import type { Checkpoint } from '../../model/task';
import type { Action, Entry, Match } from '../../model/triage';
import { NONE } from '../../table/columns';
import type { Picture } from '../picture';
import type { Source } from '../sources';
import { originIdOf } from './origin';

export async function carryOver(
  journal: Entry[],
  before: Picture,
  sources: readonly Source[],
  checkpoint: Checkpoint,
): Promise<Entry[]> {
  if (sources === before.sources || !journal.length) return journal;
  return moveSites(await passToCopies(journal, before, sources, checkpoint), before.sources, sources);
}

/** An entry that does not change stays the same object, and so does the journal: derived results depend on that. */
export async function mapMatches(journal: Entry[], change: (match: Match, action: Action) => Promise<Match>) {
  let changed = journal;
  for (const [i, entry] of journal.entries()) {
    const { action } = entry;
    if (!('steps' in action)) continue;
    const steps: Match[] = [];
    for (const match of action.steps) steps.push(await change(match, action));
    if (steps.some((match, at) => match !== action.steps[at]))
      changed = changed.with(i, { ...entry, action: { ...action, steps } });
  }
  return changed;
}

/** A file that stays may hold copies of the alerts of one that leaves, in other words. Only the overlap knows. */
async function passToCopies(journal: Entry[], before: Picture, sources: readonly Source[], checkpoint: Checkpoint) {
  const { anchors, folded } = before;
  const staying = new Set(sources.map(originIdOf));
  if (anchors.origins.every(({ id }) => staying.has(id)) || !folded.files.some(({ repeats }) => repeats))
    return journal;

  const leaves = (alert: number): boolean => !staying.has(anchors.originOf(alert).id);
  const heirs = new Int32Array(folded.burstOf.length).fill(NONE);
  for (let alert = heirs.length - 1; alert >= 0; alert--) if (!leaves(alert)) heirs[anchors.survivorOf(alert)] = alert;
  const heirOf = (row: number): number => (leaves(row) ? heirs[anchors.survivorOf(row)] : NONE);

  return mapMatches(journal, async (match) => {
    if (anchors.rowsOf(match).every((row) => heirOf(row) === NONE)) return match;
    return { ...match, rows: await anchors.passOn(match, heirOf, checkpoint) };
  });
}

/** When the last file of a site moves to another, the site has been renamed: its edits and rules go along. */
export function moveSites(journal: Entry[], before: readonly Source[], after: readonly Source[]): Entry[] {
  const moves = new Map<string, string>();
  for (const source of before) {
    const { site } = source.options;
    const now = after.find((other) => originIdOf(other) === originIdOf(source));
    if (site && now && !after.some(({ options }) => options.site === site)) moves.set(site, now.options.site ?? '');
  }
  if (!moves.size) return journal;

  const moved = <T extends { site: string }>(item: T): T => ({ ...item, site: moves.get(item.site) ?? item.site });
  function movedAction(action: Action): Action {
    if (action.type === 'device')
      return { ...action, device: moved(action.device), before: action.before && moved(action.before) };
    if (action.type !== 'rule') return action;
    const { source, target } = action.rule;
    return { ...action, rule: { ...action.rule, source: source && moved(source), target: target && moved(target) } };
  }
  return journal.map((entry) => ({ ...entry, action: movedAction(entry.action) }));
}
