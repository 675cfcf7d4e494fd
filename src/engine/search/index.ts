import type { Analysis } from '../../analysis/analyse';
import type { FoldedAlerts } from '../../analysis/fold';
import { gather, findIndexes, NONE } from '../../table/columns';
import { memoize } from '../../table/groups';
import { argsort } from '../../table/order';
import { parseSearch, type SearchQuery } from './parse';
import { markTerm, type SearchContext } from './terms';

/** Every alert's time, and the alerts in order of time. */
export const getAlertChronology = memoize(({ files, burstByAlert: burstOf }: FoldedAlerts) => {
  const time = files.length === 1 ? files[0].table.columns.time : new Float64Array(burstOf.length);
  if (files.length > 1) for (const { table, firstAlert } of files) time.set(table.columns.time, firstAlert);
  const all = argsort(time);
  const hasRepeats = files.some(({ repeats }) => repeats);
  return {
    time,
    order: hasRepeats
      ? gather(
          all,
          findIndexes(all.length, (at) => burstOf[all[at]] !== NONE),
        )
      : all,
  };
});

const getLastSearchCache = memoize<Analysis, { key?: string; alerts?: Promise<Uint32Array> }>(() => ({}));

/** The alerts that match a search, in order of time. The last result is kept, for paging. */
export function searchAlerts(context: SearchContext, text: string): Promise<Uint32Array> {
  const kept = getLastSearchCache(context.snapshot.analysis);
  // What a row of lone alerts holds depends on the verdicts.
  const verdicts = /chain:/i.test(text) ? context.snapshot.document.journal.length : 0;
  const key = `${context.zone} ${verdicts} ${text}`;
  if (kept.key !== key || !kept.alerts) {
    kept.key = key;
    kept.alerts = runSearch(context, text);
    kept.alerts.catch(() => (kept.key = undefined));
  }
  return kept.alerts;
}

async function runSearch(context: SearchContext, text: string): Promise<Uint32Array> {
  const { order } = getAlertChronology(context.snapshot.folded);
  if (!text.trim()) return order;
  const marks = await markQuery(context, parseSearch(text));
  const found = new Uint32Array(order.length);
  let count = 0;
  for (let i = 0; i < order.length; i++) if (marks[order[i]]) found[count++] = order[i];
  return found.subarray(0, count);
}

/** 1 for each alert for which a query holds. */
async function markQuery(context: SearchContext, query: SearchQuery): Promise<Uint8Array> {
  if ('term' in query) return markTerm(context, query.term);
  if ('not' in query) return negate(await markQuery(context, query.not));
  const [first, ...others] = 'all' in query ? query.all : query.any;
  const marks = await markQuery(context, first);
  for (const other of others) combine(marks, await markQuery(context, other), 'all' in query);
  return marks;
}

function negate(marks: Uint8Array): Uint8Array {
  for (let i = 0; i < marks.length; i++) marks[i] ^= 1;
  return marks;
}

function combine(marks: Uint8Array, others: Uint8Array, needsBoth: boolean): void {
  for (let i = 0; i < marks.length; i++) marks[i] = needsBoth ? marks[i] & others[i] : marks[i] | others[i];
}
