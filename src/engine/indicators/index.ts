// From a case's indicator lists to the bursts that match them.
import type { FoldedAlerts } from '../../analysis/fold';
import type { AlertTable } from '../../model/alerts';
import type { IndicatorList } from '../../model/indicators';
import type { Checkpoint } from '../../model/task';
import { getOrCreate, memoize } from '../../table/groups';
import { compareText } from '../../table/order';
import type { AlertAnchors } from '../judgements/anchors';
import type { Source } from '../sources';
import { searchFileForIndicators, type IndicatorHits } from './search';

export interface IndicatorMatch {
  list: string;
  value: string;
  /** Numbered over all files. */
  alerts: Uint32Array;
  /** In order of time. */
  bursts: Uint32Array;
}

/** A file is searched once for each list, however often the case is folded again. */
const getHitCache = memoize((_table: AlertTable) => new WeakMap<IndicatorList, IndicatorHits>());

/** In order of list and value. */
export async function matchIndicators(
  sources: readonly Source[],
  folded: FoldedAlerts,
  anchors: AlertAnchors,
  checkpoint: Checkpoint,
): Promise<IndicatorMatch[]> {
  const lists = sources.flatMap(({ file, indicators }) =>
    indicators ? [{ name: file.name, indicators, alertsByValue: new Map<string, Set<number>>() }] : [],
  );
  for (const { name, table, firstAlert } of folded.files) {
    const hitsByList = getHitCache(table);
    const source = sources.find(({ file }) => file.name === name);
    const unsearched = lists.map(({ indicators }) => indicators).filter((list) => !hitsByList.has(list));
    if (source && unsearched.length) {
      const hits = await searchFileForIndicators(source, table, unsearched, checkpoint);
      unsearched.forEach((list, i) => hitsByList.set(list, hits[i]));
    }
    for (const { indicators, alertsByValue } of lists) {
      for (const [value, rows] of hitsByList.get(indicators) ?? []) {
        const expiry = indicators.expiries.get(value) ?? Infinity;
        // The copy that an overlap dropped may be the one that has the field.
        for (const row of rows.filter((row) => table.columns.time[row] <= expiry))
          getOrCreate(alertsByValue, value, () => new Set()).add(anchors.getSurvivingAlert(firstAlert + row));
      }
    }
  }
  return lists
    .flatMap(({ name, alertsByValue }) =>
      Array.from(alertsByValue, ([value, alertSet]) => {
        const alerts = Uint32Array.from(alertSet);
        const bursts = Uint32Array.from(new Set(alerts.map((alert) => folded.burstByAlert[alert]))).sort();
        return { list: name, value, alerts, bursts };
      }),
    )
    .sort((a, b) => compareText(a.list, b.list) || compareText(a.value, b.value));
}
