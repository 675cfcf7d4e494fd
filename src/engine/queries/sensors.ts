import type { FoldedAlerts } from '../../analysis/fold';
import { NONE } from '../../table/columns';
import { groupBy, memoize } from '../../table/groups';
import type { CaseSnapshot } from '../case-snapshot';
import { dividePeriod } from './timeline';

const BINS = 60;

/** A file of alerts, or all the parts of a live source. */
export interface SensorView {
  name: string;
  isLive: boolean;
  alerts: number;
  lastHeard: number;
  /** From then to the latest alert of the case. */
  silence: number;
  /** Its alerts in each of equal stretches of the whole case. */
  volume: number[];
}

function countVolume({ burstByAlert, bursts }: FoldedAlerts, files: FoldedAlerts['files']): number[] {
  const { findPart } = dividePeriod(bursts.period, BINS);
  const volume = new Float64Array(BINS);
  for (const { table, firstAlert } of files) {
    const { time } = table.columns;
    for (let row = 0; row < table.count; row++)
      if (burstByAlert[firstAlert + row] !== NONE) volume[findPart(time[row])] += table.runs?.alerts[row] ?? 1;
  }
  return [...volume];
}

const listSensors = memoize((folded: FoldedAlerts): SensorView[] => {
  const filesBySensor = groupBy(folded.files, ({ feed, name }) => feed ?? name);
  const sensors = Array.from(filesBySensor, ([name, files]) => {
    const volume = countVolume(folded, files);
    const lastHeard = files.reduce((last, { table }) => Math.max(last, table.period.end), -Infinity);
    return {
      name,
      isLive: files[0].feed !== undefined,
      alerts: volume.reduce((sum, count) => sum + count),
      lastHeard,
      silence: Math.max(0, folded.bursts.period.end - lastHeard),
      volume,
    };
  });
  return sensors.sort((a, b) => b.silence - a.silence);
});

/** Each source of alerts with its volume and when it was last heard, the longest silent first. */
export const querySensors = ({ folded }: CaseSnapshot): SensorView[] => listSensors(folded);
