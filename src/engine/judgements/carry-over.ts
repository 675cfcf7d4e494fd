// When a case's files change, the journal is brought along, so that it keeps meaning the same alerts and devices.
import type { Checkpoint } from '../../model/task';
import type { JournalAction, JournalEntry, StepMatch } from '../../model/triage';
import { NONE } from '../../table/columns';
import type { CaseSnapshot } from '../case-snapshot';
import type { Source } from '../sources';
import { getOriginId } from './origin';

export async function carryOverJournal(
  journal: JournalEntry[],
  before: CaseSnapshot,
  sources: readonly Source[],
  checkpoint: Checkpoint,
): Promise<JournalEntry[]> {
  if (sources === before.sources || !journal.length) return journal;
  return renameSitesInJournal(
    await transferMatchesToCopies(journal, before, sources, checkpoint),
    before.sources,
    sources,
  );
}

/** An entry that does not change stays the same object, and so does the journal: derived results depend on that. */
export async function mapJournalMatches(
  journal: JournalEntry[],
  change: (match: StepMatch, action: JournalAction) => Promise<StepMatch>,
) {
  let changed = journal;
  for (const [i, entry] of journal.entries()) {
    const { action } = entry;
    if (!('steps' in action)) continue;
    const steps: StepMatch[] = [];
    for (const match of action.steps) steps.push(await change(match, action));
    if (steps.some((match, at) => match !== action.steps[at]))
      changed = changed.with(i, { ...entry, action: { ...action, steps } });
  }
  return changed;
}

/** A file that stays may hold copies, in another format, of the alerts of one that leaves. Only the old fold links them. */
async function transferMatchesToCopies(
  journal: JournalEntry[],
  before: CaseSnapshot,
  sources: readonly Source[],
  checkpoint: Checkpoint,
) {
  const { anchors, folded } = before;
  const staying = new Set(sources.map(getOriginId));
  if (anchors.origins.every(({ id }) => staying.has(id)) || !folded.files.some(({ repeats }) => repeats))
    return journal;

  const isLeaving = (alert: number): boolean => !staying.has(anchors.getOrigin(alert).id);
  const replacements = new Int32Array(folded.burstByAlert.length).fill(NONE);
  for (let alert = replacements.length - 1; alert >= 0; alert--)
    if (!isLeaving(alert)) replacements[anchors.getSurvivingAlert(alert)] = alert;
  const findReplacement = (row: number): number =>
    isLeaving(row) ? replacements[anchors.getSurvivingAlert(row)] : NONE;

  return mapJournalMatches(journal, async (match) => {
    if (anchors.getMatchRows(match).every((row) => findReplacement(row) === NONE)) return match;
    return { ...match, rows: await anchors.transferFingerprints(match, findReplacement, checkpoint) };
  });
}

/** When the last file of a site moves to another, the site has been renamed: its edits and rules go along. */
export function renameSitesInJournal(
  journal: JournalEntry[],
  before: readonly Source[],
  after: readonly Source[],
): JournalEntry[] {
  const moves = new Map<string, string>();
  for (const source of before) {
    const { site } = source.options;
    const now = after.find((other) => getOriginId(other) === getOriginId(source));
    if (site && now && !after.some(({ options }) => options.site === site)) moves.set(site, now.options.site ?? '');
  }
  if (!moves.size) return journal;

  const renameSite = <T extends { site: string }>(item: T): T => ({ ...item, site: moves.get(item.site) ?? item.site });
  function renameSiteInAction(action: JournalAction): JournalAction {
    if (action.type === 'device')
      return { ...action, device: renameSite(action.device), before: action.before && renameSite(action.before) };
    if (action.type !== 'rule') return action;
    const { source, target } = action.rule;
    return {
      ...action,
      rule: { ...action.rule, source: source && renameSite(source), target: target && renameSite(target) },
    };
  }
  return journal.map((entry) => ({ ...entry, action: renameSiteInAction(entry.action) }));
}
