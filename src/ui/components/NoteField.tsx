import { useDraft } from '../state/drafts';

/** Each item has its own note, which waits for that item's verdict. */
export function NoteField({ noteKey }: { noteKey: string }) {
  const [note, setNote] = useDraft(noteKey);
  return (
    <input
      id="note"
      aria-label="Note for the next verdict"
      placeholder="Note (w)"
      value={note}
      onChange={({ target }) => setNote(target.value)}
    />
  );
}
