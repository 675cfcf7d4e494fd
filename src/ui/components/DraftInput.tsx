import type { ComponentProps } from 'react';
import { useDraft } from '../state/drafts';

type Props = ComponentProps<'input'> & { draftKey: string; defaultValue?: string };

/** A form's text field, whose text is kept with the case until the form is submitted. */
export function DraftInput({ draftKey, defaultValue, ...rest }: Props) {
  const [text, setText] = useDraft(draftKey, defaultValue);
  return <input {...rest} defaultValue={text} onChange={({ target }) => setText(target.value)} />;
}
