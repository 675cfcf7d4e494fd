import { MINUTE, type Period } from './time';

/** A longer silence ends a burst. */
export const BURST_GAP = 5 * MINUTE;

/** Alerts with the same threat and ends, close in time. Stages 2 to 6 read nothing else. In order of their start. */
export interface Bursts {
  count: number;
  start: Float64Array;
  end: Float64Array;
  threat: Int32Array;
  /** `NONE` when it happened on the target itself. */
  source: Int32Array;
  target: Int32Array;
  alerts: Uint32Array;
  /** The highest among its alerts. */
  severity: Uint8Array;
  /** 0 if there is none, or more than one. */
  port: Uint16Array;
  /** Numbers the bursts that have the same threat and ends, from 0 to `seriesCount`. */
  series: Int32Array;
  seriesCount: number;
  period: Period;
}
