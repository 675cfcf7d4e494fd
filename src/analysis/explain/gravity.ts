// Which steps of a chain matter most. It decides titles and what a picture names, and never a score.
import { TACTIC_ORDER } from '../../catalog/tactics';
import { SEVERITY } from '../../model/alerts';
import { NONE } from '../../table/columns';
import type { Analysis } from '../analyse';
import { isCallHome } from '../context';
import { countStakes } from '../evidence/chain';
import { keepFans } from '../fans';
import { getTacticRank, type Step } from '../link/step';

/** More than any one criterion's highest value. */
const RADIX = 32;

/** The victim reaches out to the attacker. */
export const isCallOut = ({ classification }: Pick<Step, 'classification'>): boolean => isCallHome(classification);

/** The inside device or account that a step happens to. One that calls home or attacks outsiders is itself the victim. */
export function findVictim({ directory }: Analysis, step: Step): number {
  const { actor, source, target } = step;
  if (source === NONE || !directory.isInside(actor)) return target;
  return isCallOut(step) || !directory.isInside(target) ? actor : target;
}

const isSelfEvident = ({ classification: { control, namesMalware, basis } }: Step): boolean =>
  control !== undefined || namesMalware || basis === 'analyst';

/** What one actor sprays over many devices is a scan, whatever harm its rule names. */
function findSprayedSteps(analysis: Analysis, steps: Step[]): Set<Step> {
  const claims = steps.filter(
    (step) =>
      step.classification.effect === 'action' && !isSelfEvident(step) && findVictim(analysis, step) !== step.actor,
  );
  return new Set(
    keepFans(
      claims,
      ({ threat, actor }) => `${threat} ${actor}`,
      ({ target }) => target,
    ),
  );
}

/** The alert bears out what its kind claims. */
function isSupported(step: Step): boolean {
  const { basis } = step.classification;
  if (step.recovery || basis === 'learned') return false;
  if (isSelfEvident(step) || basis === 'attack' || step.severity === SEVERITY.unknown) return true;
  // A sensor on the device sees what happened there. One on the network sees only what was tried.
  return step.severity >= (step.source === NONE ? SEVERITY.medium : SEVERITY.high);
}

/** Calling home comes late among the tactics, but is only a means to the others. */
const rankOutcome = (step: Step): number =>
  step.classification.tactic === 'command-and-control' ? TACTIC_ORDER.indexOf('persistence') : getTacticRank(step);

/** A number for each step that only orders them: the graver and better supported, the higher. */
export function createGravityRanker(analysis: Analysis, steps: Step[]): (step: Step) => number {
  const sprayed = findSprayedSteps(analysis, steps);
  return (step) => {
    if (sprayed.has(step)) return 0;
    const { effect, tactic, control, kind, intent } = step.classification;
    const doesHarm = !step.futile && effect !== 'probe' && tactic !== undefined;
    // Each criterion only breaks the ties of those before it.
    const criteria = [
      doesHarm,
      doesHarm && isSupported(step),
      countStakes(analysis, step.target),
      control === 'change' || kind === 'physical-effect',
      // A tool that was fetched has yet to be used.
      effect === 'action' && kind !== 'tool-download',
      intent === 'hostile',
      step.severity >= SEVERITY.high,
      rankOutcome(step) - NONE,
    ];
    return criteria.reduce<number>((rank, criterion) => rank * RADIX + Number(criterion), 0);
  };
}
