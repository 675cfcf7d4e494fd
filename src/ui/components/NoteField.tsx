import { setNote, useSelection } from '../state/selection';

/** Each item has its own note, which waits for that item's verdict. */
export function NoteField({ noteKey }: { noteKey: string }) {
  const note = useSelection(({ notes }) => notes[noteKey] ?? '');
  return (
    <input
      id="note"
      aria-label="Note for the next verdict"
      placeholder="Note (w)"
      value={note}
      onChange={({ target }) => setNote(noteKey, target.value)}
    />
  );
}
