// The analysis also numbers the threats and devices that only the site's memory knows. Lists and exports leave them out.
import type { Analysis } from '../../analysis/analyse';
import { NONE } from '../../table/columns';
import { memoize } from '../../table/groups';

export interface CaseMembership {
  hasThreat: (threat: number) => boolean;
  hasDevice: (device: number) => boolean;
  /** Of the matrix. */
  hasColumn: (column: number) => boolean;
}

const EVERYTHING: CaseMembership = { hasThreat: () => true, hasDevice: () => true, hasColumn: () => true };

/** What the case's alerts, chains, inventories, matrices or detectors name. */
export const getCaseMembership = memoize(
  ({ past, bursts, threats, directory, matrix, chains }: Analysis): CaseMembership => {
    if (!past) return EVERYTHING;
    const isThreat = new Uint8Array(threats.length);
    const isDevice = new Uint8Array(directory.count).fill(1, 0, directory.listed.length);
    function add(threat: number, source: number, target: number): void {
      if (threat !== NONE) isThreat[threat] = 1;
      if (source !== NONE) isDevice[source] = 1;
      isDevice[target] = 1;
    }
    for (let burst = 0; burst < bursts.count; burst++)
      add(bursts.threat[burst], bursts.source[burst], bursts.target[burst]);
    for (const { steps } of chains) for (const { threat, source, target } of steps) add(threat, source, target);
    for (const cell of matrix.given.keys()) isThreat[Math.floor(cell / matrix.columns.length)] = 1;
    for (const threat of matrix.measured.keys()) isThreat[threat] = 1;
    const isColumn = new Uint8Array(matrix.columns.length);
    for (let device = 0; device < directory.count; device++)
      isColumn[matrix.columnByDevice[device]] |= isDevice[device];
    return {
      hasThreat: (threat) => isThreat[threat] === 1,
      hasDevice: (device) => isDevice[device] === 1,
      hasColumn: (column) => isColumn[column] === 1,
    };
  },
);
