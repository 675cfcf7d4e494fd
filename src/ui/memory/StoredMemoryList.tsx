import { deleteMemory, saveMemoryFile, useMemories } from '../state/memories';

/** The sites' memories that this browser keeps. They outlive the cases that they learned from. */
export function StoredMemoryList() {
  const stored = useMemories()?.stored ?? [];
  if (!stored.length) return null;
  return (
    <section className="case-list">
      <h3>Sites’ memories in this browser</h3>
      <ul>
        {stored.map(({ id, name, summary }) => (
          <li key={id}>
            <span className="spacer">
              {name} <span className="muted">{summary}</span>
            </span>
            <button className="quiet" aria-label={`Save the memory ${name}`} onClick={() => void saveMemoryFile(id)}>
              Save
            </button>
            <button className="quiet" aria-label={`Delete the memory ${name}`} onClick={() => deleteMemory(id, name)}>
              Delete
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}
