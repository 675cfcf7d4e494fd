import { counted, numeral } from '../../model/words';
import type { QueryResult } from '../../worker/api';
import { ask } from './engine';
import { notify } from './notices';
import { select } from './selection';

export function describeMatches({ count, alerts, dismissed }: QueryResult<'indicatorMatches'>): string {
  if (!count) return 'No alert of the case matches it.';
  const found = `${numeral(count)} of its indicators ${count === 1 ? 'is' : 'are'} in ${counted(alerts, 'alert')}.`;
  if (!dismissed) return found;
  return `${found} ${counted(dismissed, 'step')} with a match ${dismissed === 1 ? 'is' : 'are'} closed as harmless.`;
}

/** Says what a list that has just been added found. */
export async function tellOfMatches(list: string): Promise<void> {
  const found = await ask('indicatorMatches', list);
  notify({
    text: `${list} is an indicator list. ${describeMatches(found)}`,
    isProblem: found.dismissed > 0,
    offer: { label: 'Show', run: () => select({ view: 'Sources' }) },
  });
}
