import type { BrowserWorkspace } from '../engine/browser-workspace';
import { InputError } from '../model/errors';
import type { Engine } from './api';
import type { TaskRunner } from './task-runner';

export function createMemoriesApi(workspace: BrowserWorkspace, tasks: TaskRunner) {
  const { memories, autosaver } = workspace;
  async function openLibrary() {
    await autosaver.waitUntilIdle();
    return memories.flushAndOpenLibrary();
  }
  return {
    async listMemories() {
      const { snapshot } = await workspace.getOpenCase();
      // The first screen asks too, and should not have to load the library's code for an empty list.
      if (!snapshot.sources.length && (await memories.isEmpty()))
        return { stored: [], used: undefined, canStore: true };
      const library = await openLibrary();
      const stored = (await library?.list()) ?? [];
      return {
        stored: stored.map(({ id, name, summary }) => ({ id, name, summary })),
        used: await library?.findTargetMemoryId(snapshot),
        canStore: library !== undefined,
      };
    },
    chooseMemory: (choice) =>
      autosaver.trackPendingChange(
        tasks.queueChange(async () => {
          await memories.choose(await workspace.getOpenCase(), choice);
          await workspace.save();
        }),
      ),
    renameMemory: async (id, name) => (await openLibrary())?.rename(id, name),
    deleteMemory: async (id) => (await openLibrary())?.delete(id),
    async exportMemory(id) {
      if (id === undefined) {
        const { learnCase, writeMemory } = await import('../engine/memory');
        const open = await workspace.getOpenCase();
        return writeMemory(learnCase(await tasks.runNow((checkpoint) => open.analyseWhole(checkpoint))));
      }
      const library = await openLibrary();
      if (!library) throw new InputError('it is not in this browser');
      return library.readFile(id);
    },
  } satisfies Partial<Engine>;
}
