// The site's memory is a file of the case, so a case reads the same later, whatever the site has learned since.
import { applyForgettings } from '../../memory/forget';
import { addCaseToMemory, withdrawDismissals, type VerdictsByBurst } from '../../memory/learn';
import { listRenames, renameEnds } from '../../memory/rename';
import { addSensorVolumesToMemory } from '../../memory/sensors/count';
import { EMPTY_MEMORY, type SiteMemory } from '../../model/memory';
import { runAtOnce, type Pausable } from '../../model/task';
import { filterEntries } from '../../model/triage';
import { mergeCompromises } from '../feedback/compromises';
import type { CaseSnapshot } from '../case-snapshot';
import { findMemorySource } from './memory-source';
import { countSensorAlerts } from './sensors';

/** A memory, by default the one that the case began with, with the case's alerts and verdicts counted in. */
export function learnCase(
  snapshot: CaseSnapshot,
  memory = findMemorySource(snapshot.sources)?.memory ?? EMPTY_MEMORY,
): SiteMemory {
  return runAtOnce(learnCaseWithPauses(snapshot, memory));
}

export function* learnCaseWithPauses(snapshot: CaseSnapshot, memory: SiteMemory): Pausable<SiteMemory> {
  const { derived, folded, feedback, entries, document } = snapshot;
  const recalled = derived.folded.value.memory;
  const renamed = recalled ? renameEnds(memory, listRenames(recalled, folded)) : memory;
  const analysis = { ...derived.revised.value, chains: feedback.ungathered, marks: snapshot.analysis.marks };
  const verdicts = listVerdictsByBurst(snapshot);
  const standing = new Set(Array.from(verdicts.values(), (entry) => entry?.id));
  const withdrawn = filterEntries(document.journal, 'verdict').filter(({ id }) => !standing.has(id));
  const withCase = yield* addCaseToMemory(withdrawDismissals(renamed, withdrawn), folded, analysis, verdicts);
  yield;
  const learned = addSensorVolumesToMemory(withCase, yield* countSensorAlerts(snapshot));
  yield;
  return {
    ...applyForgettings(
      learned,
      filterEntries(entries, 'forget').map(({ action }) => action),
    ),
    compromises: mergeCompromises(memory.compromises, feedback.compromises, document.journal),
  };
}

function listVerdictsByBurst({ document, matcher, verdicts }: CaseSnapshot): VerdictsByBurst {
  const bursts = filterEntries(document.journal, 'verdict').flatMap(({ action }) =>
    action.steps.flatMap((match) => [...matcher.findBursts(match)]),
  );
  return new Map(bursts.map((burst) => [burst, verdicts.getLatestForBurst(burst)?.entry ?? null]));
}
