// The site's memory is a file of the case, so a case reads the same later, whatever the site has learned since.
import { forget } from '../../memory/forget';
import { learn, type Triage } from '../../memory/learn';
import { listRenames, renameEnds } from '../../memory/rename';
import { learnVolumes } from '../../memory/sensors/count';
import { EMPTY_MEMORY, type Memory } from '../../model/memory';
import { entriesOf } from '../../model/triage';
import { uniteCompromises } from '../lessons/compromises';
import type { Picture } from '../picture';
import { findMemorySource } from './identity';
import { countSensorAlerts } from './sensors';

/** A memory, by default the one that the case began with, with the case's alerts and verdicts counted in. */
export function learnCase(
  picture: Picture,
  memory = findMemorySource(picture.sources)?.memory ?? EMPTY_MEMORY,
): Memory {
  const { derived, folded, lessons, entries, document } = picture;
  const recalled = derived.folded.value.memory;
  const renamed = recalled ? renameEnds(memory, listRenames(recalled, folded)) : memory;
  // With the chains' own scores: a chain that only ranks lower must not be learned as normal for that.
  const analysis = { ...derived.revised.value, marks: picture.analysis.marks };
  const learned = learnVolumes(learn(renamed, analysis, readTriage(picture)), countSensorAlerts(picture));
  return {
    ...forget(
      learned,
      entriesOf(entries, 'forget').map(({ action }) => action),
    ),
    compromises: uniteCompromises(memory.compromises, lessons.compromises, document.journal),
  };
}

function readTriage({ document, matcher, verdicts }: Picture): Triage {
  const bursts = entriesOf(document.journal, 'verdict').flatMap(({ action }) =>
    action.steps.flatMap((match) => [...matcher.burstsOf(match)]),
  );
  return new Map(bursts.map((burst) => [burst, verdicts.latestIn(burst)?.entry.action.verdict ?? null]));
}
