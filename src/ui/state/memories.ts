import { useQuery } from '@tanstack/react-query';
import type { Engine, MemoryChoice } from '../../worker/api';
import { changeCase, downloadBlob, getCaseFileStem } from './actions';
import { engine, useEngineStatus } from './engine';

export type Memories = Awaited<ReturnType<Engine['listMemories']>>;

/** Asked again after each save, and each time that it is shown, since another tab may have changed them. */
export function useMemories(): Memories | undefined {
  const saveState = useEngineStatus(({ save }) => save.state);
  return useQuery({
    queryKey: ['memories', saveState],
    queryFn: () => engine.listMemories(),
    staleTime: 0,
    placeholderData: (last) => last,
  }).data;
}

export const chooseMemory = (choice: MemoryChoice) => changeCase(() => engine.chooseMemory(choice));

export const renameMemory = (id: string, name: string) => changeCase(() => engine.renameMemory(id, name));

export function deleteMemory(id: string, name: string): void {
  if (confirm(`Delete the memory “${name}” from this browser? Cases that began with it keep their copy.`))
    void changeCase(() => engine.deleteMemory(id), 'The memory was not deleted');
}

/** Without an id, the open case's. */
export const saveMemoryFile = (id?: string) =>
  changeCase(
    async () =>
      downloadBlob(`${id === undefined ? await getCaseFileStem() : 'site'}-memory.json`, await engine.exportMemory(id)),
    'The memory was not written',
  );
