// Readings at irregular times, laid on one even grid. A long silence is a gap, and the model starts afresh after it.
import { InputError } from '../../model/errors';
import { LIMITS } from '../../model/limits';
import { formatDuration } from '../../model/format';
import type { Period } from '../../model/time';
import { COARSEST_ROUNDING, type TagReadings } from './readings';
import type { TwinTag } from './schema';

export interface TagSeries {
  length: number;
  times: Float64Array;
  columns: Float32Array[];
  /** For each sample, how many come before it since the last gap or missing reading. */
  age: Uint32Array;
  /** The first sample after each gap, and then the length. */
  starts: number[];
}

/** The samples that a model is fitted on, and those that it is tested on. */
export interface SampleSplit {
  fitting: Uint32Array;
  heldOut: Uint32Array;
}

/** In steps: the longest silence that is bridged, and how near a reading must be to stand for a sample. */
const MAX_BRIDGED_STEPS = 5;
const NEAR_STEPS = 0.3;

/**
 * When the historian was recording, in order. The tag that is read most often shows that best. Where it is silent
 * the others are asked, or silencing one sensor would blind the twin.
 */
function findRecordedPeriods(readings: TagReadings[], tags: TwinTag[], step: number): Period[] {
  const busiestFirst = [...readings.keys()].sort((a, b) => readings[b].times.length - readings[a].times.length);
  const findMaxGap = (tag: number): number => MAX_BRIDGED_STEPS * Math.max(step, tags[tag].interval);
  const margin = findMaxGap(busiestFirst[0]);
  let periods: Period[] = [];
  for (const tag of busiestFirst) {
    const maxGap = findMaxGap(tag);
    const added: Period[] = [];
    let open: Period | undefined;
    let next = 0;
    for (const time of readings[tag].times) {
      for (; next < periods.length && periods[next].end + margin < time; next++) open = undefined;
      if (next < periods.length && time >= periods[next].start - margin) continue;
      if (!open || time - open.end > maxGap) {
        open = { start: time, end: time };
        added.push(open);
      }
      open.end = time;
    }
    periods = periods.concat(added).sort((a, b) => a.start - b.start);
  }
  return periods;
}

function buildGrid(readings: TagReadings[], tags: TwinTag[], step: number): Pick<TagSeries, 'times' | 'starts'> {
  const times: number[] = [];
  const starts: number[] = [];
  for (const { start, end } of findRecordedPeriods(readings, tags, step)) {
    const count = Math.round((end - start) / step) + 1;
    if ((times.length + count) * readings.length > LIMITS.telemetryCells)
      throw new InputError(`at a sample every ${formatDuration(step)} it is too long; split it by time`);
    starts.push(times.length);
    for (let i = 0; i < count; i++) times.push(start + i * step);
  }
  return { times: Float64Array.from(times), starts: [...starts, times.length] };
}

export function buildSeries(readings: TagReadings[], tags: TwinTag[], step: number): TagSeries {
  const { times: grid, starts } = buildGrid(readings, tags, step);
  const isMissing = new Uint8Array(grid.length);
  const columns = readings.map(({ times, values }, tag) => {
    const { isDiscrete, interval, resolution } = tags[tag];
    const rounding = Math.min(resolution, COARSEST_ROUNDING);
    const column = new Float32Array(grid.length);
    const longestUsualSpan = 1.5 * Math.max(step, interval);
    for (let i = 0, at = 0; i < grid.length; i++) {
      while (times[at + 1] <= grid[i] + NEAR_STEPS * step) at++;
      const since = grid[i] - times[at];
      const span = times[at + 1] - times[at];
      const isBetween = since > NEAR_STEPS * step && span <= MAX_BRIDGED_STEPS * step;
      column[i] = isBetween && !isDiscrete ? values[at] + ((values[at + 1] - values[at]) * since) / span : values[at];
      if (rounding) column[i] = Math.round(column[i] / rounding) * rounding;
      // A tag that stays silent for longer counts as stuck, or one dead sensor would blind the twin for good.
      if (isBetween && span > longestUsualSpan) isMissing[i] = 1;
    }
    return column;
  });
  const age = new Uint32Array(grid.length);
  for (let i = 0, gap = 0; i < grid.length; i++) {
    if (i === starts[gap]) gap++;
    else age[i] = isMissing[i] || isMissing[i - 1] ? 0 : age[i - 1] + 1;
  }
  return { length: grid.length, times: grid, columns, age, starts };
}
