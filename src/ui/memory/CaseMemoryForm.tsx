import type { MemoryChoice } from '../../worker/api';
import { useEngineQuery } from '../state/engine';
import { chooseMemory, renameMemory, saveMemoryFile, useMemories, type Memories } from '../state/memories';

const UNSTORED = 'unstored';

const toChoice = (value: string): MemoryChoice => (value === 'new' || value === 'none' ? value : { id: value });

function describeMemoryStorage({ canStore, used, stored }: Memories): string {
  if (!canStore) return 'Without a passphrase, this browser keeps no memory. Save it as a file for the next case.';
  if (used === undefined) return 'No memory learns from this case.';
  if (!stored.some(({ id }) => id === used)) return 'This browser no longer keeps that memory.';
  return 'The site’s next case starts with it.';
}

/** Which memory the open case began with and is counted into. */
export function CaseMemoryForm() {
  const memory = useEngineQuery('memory', []).data;
  const memories = useMemories();
  if (!memory || !memories) return null;
  const { stored, used, canStore } = memories;
  const current = stored.find(({ id }) => id === used);
  const isUnstored = !current && (used !== undefined || memory.began !== undefined);
  return (
    <section className="form" aria-label="This case’s memory">
      <h2>The site’s memory</h2>
      <label>
        This case uses
        <select
          value={isUnstored ? UNSTORED : (current?.id ?? 'none')}
          onChange={({ target }) => void chooseMemory(toChoice(target.value))}
        >
          {isUnstored && <option value={UNSTORED}>One that this browser does not keep</option>}
          {stored.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
          {canStore && <option value="new">A new memory</option>}
          <option value="none">No memory</option>
        </select>
      </label>
      {current && (
        <label>
          Its name
          <input
            key={current.id}
            defaultValue={current.name}
            onBlur={({ target }) => {
              const name = target.value.trim();
              if (name && name !== current.name) void renameMemory(current.id, name);
            }}
          />
        </label>
      )}
      <dl className="fields">
        <dt>Before this case</dt>
        <dd>{memory.began ?? 'no memory'}</dd>
        <dt>With this case</dt>
        <dd>{memory.now}</dd>
      </dl>
      <p className="muted">{describeMemoryStorage(memories)} To use a saved one, drop its file on the page.</p>
      <p>
        <button onClick={() => void saveMemoryFile()}>Save the memory as a file</button>
      </p>
    </section>
  );
}
