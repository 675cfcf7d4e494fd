// One value that the schema refuses would keep a whole case shut. It must not keep the rest from being saved either.
import type { z } from 'zod';
import type { StoredCase, StoredSource } from '../model/case';
import { InputError } from '../model/errors';
import { quoteText } from '../model/format';
import { DEFAULT_MATRIX_SETTINGS } from '../model/matrix';
import type { JournalEntry } from '../model/triage';
import { describeIssue, entrySchema, feedSchema, settingsSchema, sourceOptionsSchema } from './schema';

/** A case's parts never change, and a long history would take a while to check at every save. */
const storableParts = new WeakSet<object>();

function findFault(schema: z.ZodType, part: object): string | undefined {
  if (storableParts.has(part)) return undefined;
  const { error } = schema.safeParse(part);
  if (!error) storableParts.add(part);
  return error && describeIssue(error);
}

/** For an entry with values that someone typed, before it joins the history. */
export function checkStorableEntry(entry: JournalEntry): void {
  const fault = findFault(entrySchema, entry);
  if (fault) throw new InputError(`that could not be saved, so nothing has changed (${fault})`);
}

/** The case without the parts that could not be opened again. An entry goes whole: a rule without its end would reach further. */
export function omitUnstorableParts(whole: StoredCase): { stored: StoredCase; omissions: string[] } {
  const omissions: string[] = [];
  function isStorable(schema: z.ZodType, part: object, name: string): boolean {
    const fault = findFault(schema, part);
    if (fault) omissions.push(`${name} cannot be stored (${fault})`);
    return !fault;
  }
  const feeds = whole.feeds.filter((feed) => isStorable(feedSchema, feed, `the live source ${quoteText(feed.name)}`));
  function omitOptions(source: StoredSource): StoredSource {
    const options = Object.entries(source.options).filter(([key, value]) =>
      // The parts of a live source that is left out stay as files.
      key === 'feed'
        ? feeds.some(({ name }) => name === value)
        : isStorable(sourceOptionsSchema, { [key]: value as unknown }, `an option of ${quoteText(source.name)}`),
    );
    return { ...source, options: Object.fromEntries(options) };
  }
  const hasSettings = isStorable(settingsSchema, whole.settings, 'a setting of the matrix');
  const stored = {
    ...whole,
    settings: hasSettings ? whole.settings : DEFAULT_MATRIX_SETTINGS,
    journal: whole.journal.filter((entry) => isStorable(entrySchema, entry, `the entry ${quoteText(entry.summary)}`)),
    sources: whole.sources.map(omitOptions),
    feeds,
  };
  return { stored, omissions };
}
