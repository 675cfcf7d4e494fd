import type { Signature } from '../model/alerts';
import { plainWords } from '../model/words';
import { best } from '../table/order';
import { describesAnswer, saysUnauthorised } from './claims';
import { TELLING_CLASSES, VAGUE_CLASSES } from './classes';
import { cvesIn } from './cves';
import { FUNCTION_NUMBER, INDUSTRIAL, OPERATIONS, PROTOCOLS, type Protocol } from './industrial';
import { KIND_OF_TACTIC, KINDS, type Kind, type KindId } from './kinds';
import { namesMalware } from './malware';
import { platformNeeded, servicePorts, type Platform } from './platforms';
import { tacticNamed } from './tactics';
import { currentId, kindOfTechnique, techniquesIn } from './techniques';
import { WORDS, type Vocabulary } from './vocabulary';

/** What a signature means, and what it can apply to. */
export interface Meaning extends Omit<Kind, 'techniques'> {
  kind: KindId;
  /** Where the kind came from. */
  basis: 'analyst' | 'attack' | 'class' | 'words' | 'learned' | 'none';
  technique?: string;
  platform?: Platform;
  protocol?: string;
  ports?: number[];
  cves: string[];
  /** The name identifies a malware family or an attack tool, and does not hedge. */
  namesMalware?: boolean;
  /** The sensor itself says that the actor or the command is not allowed. */
  unauthorised?: boolean;
  /** The name describes what a server sent back. */
  aboutAnswer?: boolean;
}

interface Reading {
  kind: KindId;
  basis: Meaning['basis'];
  technique?: string;
}

const INTENTS = ['routine', 'odd', 'dual', 'suspect', 'hostile'];

const lookUp = (vocabulary: Vocabulary, words: string): KindId | undefined =>
  vocabulary.find(([, pattern]) => pattern.test(words))?.[0];

/** The analyst's choice first, then the alert's own ATT&CK fields, then its class, then its words. */
export function meaningOf(signature: Signature, chosen?: KindId): Meaning {
  const cves = [...new Set([signature.name, ...signature.classes].flatMap(cvesIn))];
  const words = plainWords([signature.name, ...cves].join(' '));
  const classes = signature.classes.map(plainWords).join(' , ');
  const protocol = PROTOCOLS.find(({ pattern }) => pattern.test(words));
  const operation = protocol || INDUSTRIAL.test(words) ? operationOf(words, protocol) : undefined;
  const worded = operation ?? lookUp(WORDS, words);

  const reading = (kind: KindId | undefined, basis: Reading['basis']) => kind && { kind, basis };
  const { kind, basis, technique }: Reading = reading(chosen, 'analyst') ??
    fromAttack(signature, worded) ??
    reading(operation, 'words') ??
    reading(refined(lookUp(TELLING_CLASSES, classes), worded), 'class') ??
    reading(worded, 'words') ??
    reading(lookUp(VAGUE_CLASSES, classes), 'class') ?? { kind: 'unknown', basis: 'none' };

  const { techniques, control, ...traits } = KINDS[kind];
  // Whatever a rule's author tagged it with, a stop command keeps its protection from greying.
  const changes = !chosen && operation && KINDS[operation].control === 'change';
  return {
    ...traits,
    kind,
    basis,
    technique: technique ?? techniques?.split(' ')[0],
    control: changes ? 'change' : protocol?.general && control !== 'change' ? undefined : control,
    platform: platformNeeded(words),
    protocol: protocol?.name,
    ports: protocol?.ports ?? servicePorts(words),
    cves,
    namesMalware: namesMalware(signature.name),
    unauthorised: saysUnauthorised(words),
    aboutAnswer: describesAnswer(words),
  };
}

/** What a kind means when there is no signature to read, as for a step that no sensor reported. */
export const meaningOfKind = (kind: KindId): Meaning => ({
  ...meaningOf({ name: '', attack: [], classes: [] }, kind),
  basis: 'none',
});

function operationOf(words: string, protocol?: Protocol): KindId | undefined {
  const writes = protocol?.writes?.includes(Number(FUNCTION_NUMBER.exec(words)?.[1]));
  return lookUp(OPERATIONS, words) ?? (writes ? 'control-command' : undefined);
}

/** The words often say more than the label does. They are kept when the two agree on what kind of step it is. */
function refined(labelled: KindId | undefined, worded: KindId | undefined): KindId | undefined {
  if (!labelled || !worded) return labelled;
  const [label, words] = [KINDS[labelled], KINDS[worded]];
  return label.tactic === words.tactic || (label.effect === words.effect && label.effect !== 'action')
    ? worded
    : labelled;
}

function fromAttack({ name, attack, classes }: Signature, worded?: KindId): Reading | undefined {
  const byTechnique = [name, ...attack, ...classes].flatMap(techniquesIn).flatMap((id) => {
    const kind = kindOfTechnique(id);
    return kind ? [{ kind, technique: currentId(id) }] : [];
  });
  const byTactic = [...attack, ...classes].flatMap((text) => {
    const tactic = tacticNamed(text);
    return tactic ? [{ kind: KIND_OF_TACTIC[tactic] }] : [];
  });
  const chosen = best<{ kind: KindId; technique?: string }>(
    byTechnique.length ? byTechnique : byTactic,
    ({ kind }) =>
      (worded && refined(kind, worded) === worded ? INTENTS.length : 0) + INTENTS.indexOf(KINDS[kind].intent),
  );
  return chosen && { ...chosen, kind: refined(chosen.kind, worded) ?? chosen.kind, basis: 'attack' };
}
