import type { BrowserWorkspace } from '../engine/browser-workspace';
import type { Engine } from './api';
import { grader } from './grader';
import type { Tasks } from './tasks';

const PREFERENCES = 'all';

export function casesOn(workspace: BrowserWorkspace, tasks: Tasks) {
  const { storage } = workspace;
  const preferences = () => storage.records<object>('preferences');
  return {
    cases: () => storage.cases.list(),
    startCase: (carryOver) => tasks.afterAll(async (checkpoint) => void (await workspace.start(carryOver, checkpoint))),
    openCase(id, asCopy) {
      grader();
      return tasks.afterAll((checkpoint) => workspace.open(id, asCopy, checkpoint));
    },
    deleteCase: (id) => tasks.afterAll(() => workspace.delete(id)),
    writeCaseFile: () => tasks.inTurn((checkpoint) => workspace.writeFile(checkpoint)),
    saveAgain: () => tasks.inTurn(() => workspace.keep(false)),

    protection: () => storage.protection(),
    async unlock(passphrase, mayCreate) {
      await tasks.inTurn(() => workspace.unlock(passphrase, mayCreate));
      return preferences()?.get(PREFERENCES);
    },
    keepPreferences: async (value) => preferences()?.put(PREFERENCES, value),
    encryptOldCases: () => tasks.inTurn(() => workspace.encryptOldCases()),
    deleteLockedCases: () => storage.deleteLockedVaults(),
  } satisfies Partial<Engine>;
}
