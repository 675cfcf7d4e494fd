import type { Analysis } from '../../analysis/analyse';
import type { FoldedAlerts } from '../../analysis/fold';
import { NONE } from '../../table/columns';
import { memoize } from '../../table/groups';
import { argsort } from '../../table/order';
import { intersectMarks, invertMarks, listMarked, uniteMarks } from './marks';
import { parseSearch, type SearchQuery } from './parse';
import { markTerm, type SearchContext } from './terms';

/** Every alert's time, and the alerts in order of time. */
export const getAlertChronology = memoize(({ files, burstByAlert }: FoldedAlerts) => {
  const time = files.length === 1 ? files[0].table.columns.time : new Float64Array(burstByAlert.length);
  if (files.length > 1) for (const { table, firstAlert } of files) time.set(table.columns.time, firstAlert);
  const order = argsort(time);
  const hasRepeats = files.some(({ repeats }) => repeats);
  return { time, order: hasRepeats ? order.filter((alert) => burstByAlert[alert] !== NONE) : order };
});

const getLastSearchCache = memoize<Analysis, { key?: string; alerts?: Promise<Uint32Array> }>(() => ({}));

/** The alerts that match a search, in order of time. The last result is kept, for paging. */
export function searchAlerts(context: SearchContext, text: string): Promise<Uint32Array> {
  const last = getLastSearchCache(context.snapshot.analysis);
  // What a row of lone alerts holds depends on the verdicts.
  const verdicts = /chain:/i.test(text) ? context.snapshot.document.journal.length : 0;
  const zone = /(after|before):/i.test(text) ? context.zone : '';
  const key = `${zone} ${verdicts} ${text}`;
  if (last.key !== key || !last.alerts) {
    last.key = key;
    last.alerts = runSearch(context, text);
    last.alerts.catch(() => (last.key = undefined));
  }
  return last.alerts;
}

async function runSearch(context: SearchContext, text: string): Promise<Uint32Array> {
  const { order } = getAlertChronology(context.snapshot.folded);
  if (!text.trim()) return order;
  return listMarked(order, await markQuery(context, parseSearch(text)));
}

/** 1 for each alert for which a query holds. */
async function markQuery(context: SearchContext, query: SearchQuery): Promise<Uint8Array> {
  if ('term' in query) return markTerm(context, query.term);
  if ('not' in query) return invertMarks(await markQuery(context, query.not));
  const [first, ...others] = 'all' in query ? query.all : query.any;
  const marks = await markQuery(context, first);
  const combine = 'all' in query ? intersectMarks : uniteMarks;
  for (const other of others) combine(marks, await markQuery(context, other));
  return marks;
}
