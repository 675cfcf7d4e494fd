import type { Classification } from '../catalog/classification';
import type { Bursts } from '../model/bursts';
import { NONE } from '../table/columns';
import { memoize } from '../table/groups';
import type { Baseline } from './baseline/baseline';
import type { RecalledMemory } from './baseline/recalled-memory';
import type { BurstIndex } from './burst-index';
import type { DeviceDirectory } from './devices/directory';
import type { EntityIndex } from './entities';
import type { EvidenceWeights } from './evidence/features';
import type { Reason } from './explain/reason';
import type { ThreatMatrix } from './matrix/threat-matrix';

/** What is known of the bursts before the matrix. */
export interface Observations {
  bursts: Bursts;
  past?: RecalledMemory;
  directory: DeviceDirectory;
  entities: EntityIndex;
  classifications: Classification[];
  /** The device that acts in each burst. */
  actors: Int32Array;
  baseline: Baseline;
  byActor: BurstIndex;
  byTarget: BurstIndex;
}

/** What links, recovery and scores work from. */
export interface AnalysisContext extends Observations {
  matrix: ThreatMatrix;
  weights: EvidenceWeights;
  /** What is known of some bursts from outside their alerts. */
  marks: ReadonlyMap<number, Reason[]>;
  /** For each burst: how strongly it points to an attack on its own, in log-odds, or `KNOWN_ACTIVITY_PRIOR`. */
  priors: Float32Array;
}

/** For what depends on no prior and no chain. Rules, revisions and verdicts keep the matrix, and so this too. */
export function memoizeByMatrix<C extends AnalysisContext, T>(compute: (context: C) => T): (context: C) => T {
  const getSlot = memoize((_: ThreatMatrix): { value?: T } => ({}));
  return (context) => (getSlot(context.matrix).value ??= compute(context));
}

/** The prior of a burst that an analyst's rule matches. It joins no chain. */
export const KNOWN_ACTIVITY_PRIOR = -Infinity;

/** It is the victim that calls home or sends data out, whichever way the packet went and whatever relayed it. */
export const isCallHome = ({ tactic }: Classification): boolean =>
  tactic === 'command-and-control' || tactic === 'exfiltration';

export function findActors(
  { source, target, threat }: Pick<Bursts, 'source' | 'target' | 'threat'>,
  directory: DeviceDirectory,
  classifications: Classification[],
): Int32Array {
  const callsHome = classifications.map(isCallHome);
  const actors = new Int32Array(threat.length);
  for (let burst = 0; burst < actors.length; burst++) {
    const from = source[burst];
    const isAnswer =
      from !== NONE && callsHome[threat[burst]] && !directory.isInside(from) && directory.isInside(target[burst]);
    actors[burst] = from === NONE || isAnswer ? target[burst] : from;
  }
  return actors;
}

/** The device whose cell of the matrix judges a burst: the target, unless it is an inside device that reaches out. */
export function findSubjectDevice({ bursts, directory, classifications }: Observations, burst: number): number {
  const source = bursts.source[burst];
  const target = bursts.target[burst];
  if (source === NONE || !directory.isInside(source)) return target;
  return !directory.isInside(target) || isCallHome(classifications[bursts.threat[burst]]) ? source : target;
}
