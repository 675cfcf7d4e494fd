// A sweep trips a policy or anomaly rule at every host that it passes, which shows nothing of that host.
import type { Analysis } from '../analysis/analyse';
import { FAN_FROM } from '../analysis/constants';
import { NONE } from '../table/columns';
import { groupBy } from '../table/groups';
import { distinct } from '../table/sets';
import { getDeviceRoles } from './roles';

/** The bursts with no known effect that one source sends to many devices. At a controller, any of them may be a command. */
export function findSweepBursts(analysis: Analysis, candidates: readonly number[]): Set<number> {
  const { source, target, threat } = analysis.bursts;
  const vague = candidates.filter(
    (burst) => source[burst] !== NONE && analysis.classifications[threat[burst]].effect === 'none',
  );
  const sweeps = [...groupBy(vague, (burst) => `${threat[burst]} ${source[burst]}`).values()].filter(
    (same) => distinct(same.map((burst) => target[burst])).length >= FAN_FROM,
  );
  return new Set(sweeps.flat().filter((burst) => !getDeviceRoles(analysis).isKnownController(target[burst])));
}
