import type { Analysis } from '../../analysis/analyse';
import type { FoldedAlerts } from '../../analysis/fold';
import { isGreyed } from '../../analysis/grey';
import { NONE } from '../../table/columns';
import { groupBy, memoize } from '../../table/groups';
import type { CaseSnapshot } from '../case-snapshot';
import { createTimelineBins, type TimelineBin } from './bins';

const BINS = 60;

/** A file of alerts, or all the parts of a live source. */
export interface SensorView {
  name: string;
  isLive: boolean;
  alerts: number;
  lastHeard: number;
  /** From then to the latest alert of the case. */
  silence: number;
  /** Its alerts over the whole case. */
  bins: TimelineBin[];
}

function listSensors({ files, burstByAlert: burstOf }: FoldedAlerts, { bursts, greyReasons }: Analysis): SensorView[] {
  return Array.from(
    groupBy(files, ({ feed, name }) => feed ?? name),
    ([name, parts]) => {
      const { bins, add } = createTimelineBins(bursts.period, BINS);
      let alerts = 0;
      for (const { table, firstAlert } of parts) {
        for (let row = 0; row < table.count; row++) {
          const burst = burstOf[firstAlert + row];
          if (burst === NONE) continue;
          const weight = table.runs?.alerts[row] ?? 1;
          add(table.columns.time[row], isGreyed(greyReasons[burst]), weight);
          alerts += weight;
        }
      }
      const lastHeard = parts.reduce((last, { table }) => Math.max(last, table.period.end), -Infinity);
      const silence = Math.max(0, bursts.period.end - lastHeard);
      return { name, isLive: parts[0].feed !== undefined, alerts, lastHeard, silence, bins };
    },
  ).sort((a, b) => b.silence - a.silence);
}

const getSensorLister = memoize((analysis: Analysis) =>
  memoize((folded: FoldedAlerts) => listSensors(folded, analysis)),
);

/** Each source of alerts with its volume and when it was last heard, the longest silent first. */
export const querySensors = ({ analysis, folded }: CaseSnapshot): SensorView[] => getSensorLister(analysis)(folded);
