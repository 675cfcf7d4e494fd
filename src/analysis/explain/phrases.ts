import type { Classification } from '../../catalog/classification';
import { TACTICS } from '../../catalog/tactics';
import { findAttackTactic } from '../../catalog/techniques';
import { truncateName } from '../../model/format';
import { NONE } from '../../table/columns';
import type { Analysis } from '../analyse';
import type { Step } from '../link/step';

type ClassifiedThreat = Pick<Step, 'threat' | 'classification'>;

/** The signature, or the kind for a recovered step that no signature of the case fits. */
export const getThreatName = ({ threats }: Analysis, { threat, classification }: ClassifiedThreat): string =>
  threat === NONE ? classification.name : threats[threat].name;

/** What a step is, inside a title: the catalogue's words if they say anything, else the signature. */
export function describeStepKind(analysis: Analysis, step: ClassifiedThreat): string {
  return step.classification.tactic
    ? step.classification.name.toLowerCase()
    : truncateName(getThreatName(analysis, step));
}

export function describeStepEnds(
  { directory }: Analysis,
  { source, target }: Pick<Step, 'source' | 'target'>,
  nameDevice = (device: number): string => directory.name(device),
): string {
  return source === NONE ? `on ${nameDevice(target)}` : `from ${nameDevice(source)} to ${nameDevice(target)}`;
}

/** The inside device that a step is about: where it happens, or what an outsider hits. */
export function findInsideDevice({ directory }: Analysis, { actor, target }: Pick<Step, 'actor' | 'target'>): number {
  return !directory.isInside(actor) && directory.isInside(target) ? target : actor;
}

const BASIS_PHRASES: Record<Exclude<Classification['basis'], 'none'>, string> = {
  analyst: 'an analyst’s correction',
  attack: 'the alert’s own ATT&CK fields',
  class: 'the alert’s class',
  words: 'the signature’s words',
  learned: 'a guess from the wording of similar rules',
};

export function describeClassification(classification: Classification): string {
  const { name, technique, basis } = classification;
  const tactic = findAttackTactic(classification);
  if (basis === 'none')
    return 'The catalogue does not know this signature, so its severity, its history and the matrix decide.';
  const labels = [tactic && TACTICS[tactic].name, technique].filter(Boolean).join(', ');
  return `It is read as “${name}”${labels && ` (${labels})`}, from ${BASIS_PHRASES[basis]}.`;
}
