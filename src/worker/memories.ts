import type { BrowserWorkspace } from '../engine/browser-workspace';
import { InputError } from '../model/errors';
import type { Engine } from './api';
import type { Tasks } from './tasks';

export function memoriesOn(workspace: BrowserWorkspace, tasks: Tasks) {
  const { memories, autosaver } = workspace;
  async function openLibrary() {
    await autosaver.settled();
    return memories.openSettled();
  }
  return {
    async memories() {
      const { picture } = await workspace.current();
      // The first screen asks too, and is not to fetch the library's code to hear that there is none.
      if (!picture.sources.length && (await memories.isEmpty())) return { stored: [], used: undefined, canStore: true };
      const library = await openLibrary();
      const stored = (await library?.list()) ?? [];
      return {
        stored: stored.map(({ id, name, summary }) => ({ id, name, summary })),
        used: await library?.findTarget(picture),
        canStore: library !== undefined,
      };
    },
    chooseMemory: (choice) =>
      autosaver.expect(
        tasks.inTurn(async () => {
          await memories.choose(await workspace.current(), choice);
          await workspace.keep();
        }),
      ),
    renameMemory: async (id, name) => (await openLibrary())?.rename(id, name),
    deleteMemory: async (id) => (await openLibrary())?.delete(id),
    async memoryFile(id) {
      if (id === undefined) {
        const { learnCase, writeMemory } = await import('../engine/memory');
        return writeMemory(learnCase((await workspace.current()).picture));
      }
      const library = await openLibrary();
      if (!library) throw new InputError('it is not in this browser');
      return library.readFile(id);
    },
  } satisfies Partial<Engine>;
}
