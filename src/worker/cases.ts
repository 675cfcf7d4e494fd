import type { BrowserWorkspace } from '../engine/browser-workspace';
import type { Engine } from './api';
import { ensureGrader } from './grader';
import type { TaskRunner } from './task-runner';

const PREFERENCES_KEY = 'all';

export function createCasesApi(workspace: BrowserWorkspace, tasks: TaskRunner) {
  const { storage } = workspace;
  const openPreferences = () => storage.openRecords<object>('preferences');
  return {
    listCases: () => storage.cases.list(),
    startCase: (carryOver) =>
      tasks.queueExclusive(async (checkpoint) => void (await workspace.startNewCase(carryOver, checkpoint))),
    openCase(id, asCopy) {
      ensureGrader();
      return tasks.queueExclusive((checkpoint) => workspace.open(id, asCopy, checkpoint));
    },
    deleteCase: (id) => tasks.queueExclusive(() => workspace.delete(id)),
    writeCaseFile: () => tasks.queueChange((checkpoint) => workspace.writeFile(checkpoint)),
    saveAgain: () => tasks.queueChange(() => workspace.save(false)),

    getProtection: () => storage.getProtection(),
    async unlock(passphrase, mayCreate) {
      await tasks.queueChange(() => workspace.unlock(passphrase, mayCreate));
      return openPreferences()?.get(PREFERENCES_KEY);
    },
    savePreferences: async (value) => openPreferences()?.put(PREFERENCES_KEY, value),
    encryptOldCases: () => tasks.queueChange(() => workspace.encryptOldCases()),
    deleteLockedCases: () => storage.deleteLockedVaults(),
  } satisfies Partial<Engine>;
}
