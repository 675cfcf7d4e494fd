import type { ComponentProps } from 'react';
import { useDraft } from '../state/drafts';

type Props<Tag extends 'input' | 'select'> = ComponentProps<Tag> & { draftKey: string; defaultValue?: string };

/** A form's text field, whose text is kept with the case until the form is submitted. */
export function DraftInput({ draftKey, defaultValue, ...rest }: Props<'input'>) {
  const [text, setText] = useDraft(draftKey, defaultValue);
  return <input {...rest} defaultValue={text} onChange={({ target }) => setText(target.value)} />;
}

export function DraftSelect({ draftKey, defaultValue, ...rest }: Props<'select'>) {
  const [choice, setChoice] = useDraft(draftKey, defaultValue);
  return <select {...rest} value={choice} onChange={({ target }) => setChoice(target.value)} />;
}
