// A sweep trips a policy or anomaly rule at every host that it passes, which shows nothing of that host.
import type { Analysis } from '../analysis/analyse';
import { keepFans } from '../analysis/fans';
import { NONE } from '../table/columns';
import { getDeviceRoles } from './roles';

/** The bursts with no known effect that one source sends to many devices. At a controller, any of them may be a command. */
export function findSweepBursts(analysis: Analysis, candidates: readonly number[]): Set<number> {
  const { source, target, threat } = analysis.bursts;
  const vague = candidates.filter(
    (burst) => source[burst] !== NONE && analysis.classifications[threat[burst]].effect === 'none',
  );
  const sweeps = keepFans(
    vague,
    (burst) => `${threat[burst]} ${source[burst]}`,
    (burst) => target[burst],
  );
  return new Set(sweeps.filter((burst) => !getDeviceRoles(analysis).isKnownController(target[burst])));
}
