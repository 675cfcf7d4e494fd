/** Text that is typed but not yet submitted, such as a note that waits for its verdict. The page gives each field a key. */
export type Drafts = Partial<Record<string, string>>;

/** Without a text, the draft is removed. */
export function withDraft(drafts: Drafts, key: string, text?: string): Drafts {
  const { [key]: _, ...others } = drafts;
  return text === undefined ? others : { ...others, [key]: text };
}
