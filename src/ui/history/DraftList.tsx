import { setDraft, useDrafts } from '../state/drafts';

/** A draft's field may be hard to find again, or gone: a step gets another id when its time or its devices' names change. */
export function DraftList() {
  const drafts = Object.entries(useDrafts((state) => state.drafts)).filter(([, text]) => text?.trim());
  if (!drafts.length) return null;
  return (
    <section className="drafts" aria-label="Drafts">
      <h3>Typed, and not yet submitted</h3>
      <ul className="history">
        {drafts.map(([key, text]) => (
          <li key={key}>
            <q>{text}</q>
            <button onClick={() => confirm('Discard this draft?') && setDraft(key)}>Discard</button>
          </li>
        ))}
      </ul>
    </section>
  );
}
