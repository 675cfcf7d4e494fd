import type { Classification } from '../../catalog/classification';
import { TACTICS } from '../../catalog/tactics';
import { findAttackTactic } from '../../catalog/techniques';
import { clippedName } from '../../model/words';
import { NONE } from '../../table/columns';
import type { Analysis } from '../analyse';
import type { Step } from '../link/step';

type Named = Pick<Step, 'threat' | 'classification'>;

/** The signature, or the kind for a recovered step that no signature of the case fits. */
export const threatName = ({ threats }: Analysis, { threat, classification }: Named): string =>
  threat === NONE ? classification.name : threats[threat].name;

/** What a step is, inside a sentence: the catalogue's words if they say anything, else the signature. */
export function kindPhrase(analysis: Analysis, step: Named): string {
  return step.classification.tactic ? step.classification.name.toLowerCase() : clippedName(threatName(analysis, step));
}

export function endsPhrase({ directory }: Analysis, { source, target }: Pick<Step, 'source' | 'target'>): string {
  return source === NONE
    ? `on ${directory.name(target)}`
    : `from ${directory.name(source)} to ${directory.name(target)}`;
}

/** The inside device that a step is about: where it happens, or what an outsider hits. */
export function stageOf({ directory }: Analysis, { actor, target }: Pick<Step, 'actor' | 'target'>): number {
  return !directory.isInside(actor) && directory.isInside(target) ? target : actor;
}

const BASES: Record<Exclude<Classification['basis'], 'none'>, string> = {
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
  return `It is read as “${name}”${labels && ` (${labels})`}, from ${BASES[basis]}.`;
}
