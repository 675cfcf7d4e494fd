import { TACTIC_ORDER } from '../../catalog/tactics';
import { NONE } from '../../table/columns';
import { compareText } from '../../table/order';
import type { AnalysisContext } from '../context';
import type { DeviceDirectory } from '../devices/directory';
import { findJudgingCell } from '../matrix';
import type { Link, LinkRelation, Recovery, Step } from './step-types';

export type { Link, LinkRelation, Recovery, Step };

export function createStep(context: AnalysisContext, burst: number): Step {
  const { bursts, classifications, actors, matrix, priors } = context;
  return {
    burst,
    threat: bursts.threat[burst],
    classification: classifications[bursts.threat[burst]],
    source: bursts.source[burst],
    target: bursts.target[burst],
    actor: actors[burst],
    start: bursts.start[burst],
    end: bursts.end[burst],
    severity: bursts.severity[burst],
    prior: priors[burst],
    futile: matrix.futile[findJudgingCell(context, burst)] === 1,
  };
}

export function createRecoveredStep(
  at: Pick<Step, 'threat' | 'classification' | 'source' | 'target' | 'start' | 'end'>,
  recovery: Recovery,
): Step {
  const actor = at.source === NONE ? at.target : at.source;
  return { ...at, burst: NONE, actor, severity: 0, prior: 0, futile: false, recovery };
}

/** The step can leave its target in the attacker's hands. A device that was only scanned is no foothold. */
export const entersTarget = ({ actor, target, classification }: Step, directory: DeviceDirectory): boolean =>
  actor !== target &&
  directory.isInside(target) &&
  classification.effect !== 'probe' &&
  classification.tactic !== 'command-and-control' &&
  classification.tactic !== 'exfiltration';

/** The device that the attacker has reached with this step. */
export const findReachedDevice = ({ directory }: AnalysisContext, step: Step): number =>
  entersTarget(step, directory) || !directory.isInside(step.actor) ? step.target : step.actor;

/** Its place among the tactics, or `NONE`. */
export const getTacticRank = ({ classification }: Step): number =>
  classification.tactic ? TACTIC_ORDER.indexOf(classification.tactic) : NONE;

/** By time, then by content: never by the order in which the alerts came. */
export function createStepComparator(directory: DeviceDirectory): (a: Step, b: Step) => number {
  // Within one instant, a way in comes before what it allows.
  function getStageRank(step: Step): number {
    if (step.classification.effect === 'none') return TACTIC_ORDER.length;
    return step.classification.effect === 'action' ? getTacticRank(step) : NONE;
  }
  const getName = (device: number): string => (device === NONE ? '' : directory.name(device));
  // A recovered step stands just before the step that needs it.
  const getTime = (step: Step): number => (step.recovery ? step.end : step.start);
  return (a, b) =>
    getTime(a) - getTime(b) ||
    Number(!a.recovery) - Number(!b.recovery) ||
    getStageRank(a) - getStageRank(b) ||
    a.threat - b.threat ||
    compareText(getName(a.source), getName(b.source)) ||
    compareText(getName(a.target), getName(b.target));
}
