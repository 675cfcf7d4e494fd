import { formatCount, formatNumber } from '../../model/format';
import type { QueryResult } from '../../worker/api';
import { queryEngine } from './engine';
import { notify } from './notices';
import { select } from './selection';

export function describeMatches({ count, alerts, dismissed }: QueryResult<'indicatorMatches'>): string {
  if (!count) return 'No alert of the case matches it.';
  const found = `${formatNumber(count)} of its indicators ${count === 1 ? 'is' : 'are'} in ${formatCount(alerts, 'alert')}.`;
  if (!dismissed) return found;
  return `${found} ${formatCount(dismissed, 'step')} with a match ${dismissed === 1 ? 'is' : 'are'} closed as harmless.`;
}

/** Says what a list that has just been added found. */
export async function notifyIndicatorMatches(list: string): Promise<void> {
  const found = await queryEngine('indicatorMatches', list);
  notify({
    text: `${list} is an indicator list. ${describeMatches(found)}`,
    isProblem: found.dismissed > 0,
    offer: { label: 'Show', run: () => select({ view: 'Sources' }) },
  });
}
