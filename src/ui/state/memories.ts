import { useQuery } from '@tanstack/react-query';
import type { Engine, MemoryChoice } from '../../worker/api';
import { change, download, fileStem } from './actions';
import { engine, useStatus } from './engine';

export type Memories = Awaited<ReturnType<Engine['memories']>>;

/** Asked again after each save, and each time that it is shown, since another tab may have changed them. */
export function useMemories(): Memories | undefined {
  const saveState = useStatus(({ save }) => save.state);
  return useQuery({
    queryKey: ['memories', saveState],
    queryFn: () => engine.memories(),
    staleTime: 0,
    placeholderData: (last) => last,
  }).data;
}

export const chooseMemory = (choice: MemoryChoice) => change(() => engine.chooseMemory(choice));

export const renameMemory = (id: string, name: string) => change(() => engine.renameMemory(id, name));

export function deleteMemory(id: string, name: string): void {
  if (confirm(`Delete the memory “${name}” from this browser? Cases that began with it keep their copy.`))
    void change(() => engine.deleteMemory(id), 'The memory was not deleted');
}

/** Without an id, the open case's. */
export const saveMemoryFile = (id?: string) =>
  change(
    async () => download(`${id === undefined ? await fileStem() : 'site'}-memory.json`, await engine.memoryFile(id)),
    'The memory was not written',
  );
