import type { Bursts } from '../model/bursts';
import { lowerBound } from '../table/columns';
import type { ResolvedEnds } from './devices/resolve';
import type { AlertFile } from './input';

export interface ResolvedFile extends AlertFile, ResolvedEnds {
  /** The threat for each of the file's signatures. */
  threatBySignature: Int32Array;
  /** The port at each alert's target. */
  port: Uint16Array;
}

/** The bursts, and the alerts that each is made of. */
export interface FoldedBursts {
  bursts: Bursts;
  /** The files' alerts are numbered end to end. `firstAlert` is where each file begins. */
  files: (AlertFile & { firstAlert: number; repeats: number })[];
  /** The burst of each alert, or `NONE` for one that an earlier file already holds. */
  burstByAlert: Int32Array;
}

/** The file and the row of an alert. */
export function locateAlert(
  { files }: FoldedBursts,
  alert: number,
): { file: FoldedBursts['files'][number]; row: number } {
  const file = files[lowerBound(files.length, (at) => files[at].firstAlert, alert + 1) - 1];
  return { file, row: alert - file.firstAlert };
}
