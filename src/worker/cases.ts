import type { Desk } from '../engine/desk';
import type { Engine } from './api';
import { grader } from './grader';
import type { Tasks } from './tasks';

const PREFERENCES = 'all';

export function casesOn(desk: Desk, tasks: Tasks) {
  const { storage } = desk;
  const preferences = () => storage.records<object>('preferences');
  return {
    cases: () => storage.shelf.list(),
    startCase: (carryOver) => tasks.afterAll(async (checkpoint) => void (await desk.start(carryOver, checkpoint))),
    openCase(id, asCopy) {
      grader();
      return tasks.afterAll((checkpoint) => desk.open(id, asCopy, checkpoint));
    },
    deleteCase: (id) => tasks.afterAll(() => desk.delete(id)),
    writeCaseFile: () => tasks.inTurn((checkpoint) => desk.writeFile(checkpoint)),
    saveAgain: () => tasks.inTurn(() => desk.keep(false)),

    protection: () => storage.protection(),
    async unlock(passphrase, mayCreate) {
      await tasks.inTurn(() => desk.unlock(passphrase, mayCreate));
      return preferences()?.get(PREFERENCES);
    },
    keepPreferences: async (value) => preferences()?.put(PREFERENCES, value),
    encryptOldCases: () => tasks.inTurn(() => desk.encryptOldCases()),
    deleteLockedCases: () => storage.deleteLockedVaults(),
  } satisfies Partial<Engine>;
}
