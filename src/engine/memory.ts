// The site's memory is a file of the case, so a case reads the same later, whatever the site has learned since.
import { learn } from '../memory/learn';
import { EMPTY_MEMORY, type Memory } from '../model/memory';
import type { Picture } from './picture';

export { readMemory, writeMemory } from '../memory/file';

/** The memory with this case's alerts and verdicts counted in. */
export function learnCase(picture: Picture, memory: Memory = EMPTY_MEMORY): Memory {
  return learn(memory, picture.analysis, {
    verdictOn: (burst) => picture.verdicts.latestIn(burst)?.entry.action.verdict ?? undefined,
    hasBegun: picture.document.journal.some(({ action }) => action.type === 'verdict'),
  });
}
