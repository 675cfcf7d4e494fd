// From a case's indicator lists to the bursts that match them.
import type { Folded } from '../../analysis/fold';
import type { AlertTable } from '../../model/alerts';
import type { IndicatorList } from '../../model/indicators';
import type { Checkpoint } from '../../model/task';
import { entryOf, oncePer } from '../../table/groups';
import { compareText } from '../../table/order';
import type { Anchors } from '../judgements/anchors';
import type { Source } from '../sources';
import { searchFile, type Hits } from './search';

export interface IndicatorMatch {
  list: string;
  value: string;
  /** Numbered over all files. */
  alerts: Uint32Array;
  /** In order of time. */
  bursts: Uint32Array;
}

/** A file is searched once for each list, however often the case is folded again. */
const searched = oncePer((_table: AlertTable) => new WeakMap<IndicatorList, Hits>());

/** In order of list and value. */
export async function matchIndicators(
  sources: readonly Source[],
  folded: Folded,
  anchors: Anchors,
  checkpoint: Checkpoint,
): Promise<IndicatorMatch[]> {
  const lists = sources.flatMap(({ file, indicators }) => (indicators ? [{ name: file.name, indicators }] : []));
  const found = lists.map(() => new Map<string, Set<number>>());
  for (const { name, table, firstAlert } of folded.files) {
    const known = searched(table);
    const source = sources.find(({ file }) => file.name === name);
    const unsearched = lists.map(({ indicators }) => indicators).filter((list) => !known.has(list));
    if (source && unsearched.length) {
      const hits = await searchFile(source, table, unsearched, checkpoint);
      unsearched.forEach((list, i) => known.set(list, hits[i]));
    }
    lists.forEach(({ indicators }, i) => {
      for (const [value, rows] of known.get(indicators) ?? []) {
        const expiry = indicators.expiries.get(value) ?? Infinity;
        for (const row of rows) {
          // The copy that an overlap dropped may be the one that has the field.
          if (table.columns.time[row] <= expiry)
            entryOf(found[i], value, () => new Set()).add(anchors.survivorOf(firstAlert + row));
        }
      }
    });
  }
  return lists
    .flatMap(({ name }, i) =>
      Array.from(found[i], ([value, own]) => {
        const alerts = Uint32Array.from(own);
        const bursts = Uint32Array.from(new Set(alerts.map((alert) => folded.burstOf[alert]))).sort();
        return { list: name, value, alerts, bursts };
      }),
    )
    .sort((a, b) => compareText(a.list, b.list) || compareText(a.value, b.value));
}
