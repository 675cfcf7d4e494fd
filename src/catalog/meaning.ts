import type { Signature } from '../model/alerts';
import { plainWords } from '../model/words';
import { best } from '../table/order';
import { describesAnswer, saysUnauthorised } from './claims';
import { TELLING_CLASSES, VAGUE_CLASSES } from './classes';
import { guessKind } from './classifier/guess';
import { unpackModel, type Model } from './classifier/model';
import weights from './classifier/weights.json';
import { cvesIn } from './cves';
import { HINTS } from './hints';
import { findProtocol, isIndustrial, readOperation, type Protocol } from './industrial';
import { KIND_OF_TACTIC, KINDS, type Intent, type Kind, type KindId } from './kinds';
import { FAMILIES, namesMalware } from './malware';
import { HEADINGS, PHRASES, STATED_TACTICS } from './phrases';
import { platformNeeded, servicePorts, type Platform } from './platforms';
import { tacticNamed } from './tactics';
import { currentId, kindOfTechnique, techniquesIn } from './techniques';
import { lookUp } from './vocabulary';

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
  /** What the loose words suggested, where a guess overruled them. */
  hint?: KindId;
}

const INTENTS = ['routine', 'odd', 'dual', 'suspect', 'hostile'];

let shippedModel: Model | undefined;

/** The analyst's choice first, then the alert's own ATT&CK fields and class, then its words, then a guess. */
export function meaningOf(signature: Signature, chosen?: KindId): Meaning {
  shippedModel ??= unpackModel(weights);
  return meaningWith(shippedModel, signature, chosen);
}

/** As `meaningOf`, with other weights. */
export function meaningWith(model: Model, signature: Signature, chosen?: KindId): Meaning {
  const cves = [...new Set([signature.name, ...signature.classes].flatMap(cvesIn))];
  const words = plainWords([signature.name, ...cves].join(' '));
  const protocol = findProtocol(words);
  const industrial = isIndustrial(words);
  const operation = industrial ? readOperation(words, protocol) : undefined;
  const wording = { words, industrial, operation };
  const { kind, basis, technique, hint } = chosen
    ? ({ kind: chosen, basis: 'analyst' } as Reading)
    : readKind(model, signature, wording);

  const { techniques, intent, control, ...traits } = KINDS[kind];
  const isGuess = basis === 'learned';
  return {
    ...traits,
    kind,
    basis,
    intent: isGuess ? intentOfGuess(intent, hint) : intent,
    technique: isGuess ? undefined : (technique ?? techniques?.split(' ')[0]),
    control: readControl(control, chosen ? undefined : operation, protocol),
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

/** A guess is hostile only when a word such as "trojan" or "exploit" says so. */
function intentOfGuess(ofKind: Intent, hint?: KindId): Intent {
  if (hint && KINDS[hint].intent === 'hostile') return 'hostile';
  return ofKind === 'hostile' ? 'suspect' : ofKind;
}

/** Whatever a rule's author tagged it with, a stop or a write keeps its protection from greying. */
function readControl(ofKind: Kind['control'], operation?: KindId, protocol?: Protocol): Kind['control'] {
  const ofWords = operation && KINDS[operation].control;
  if (ofKind === 'change' || ofWords === 'change') return 'change';
  if (protocol?.general) return undefined;
  return protocol && ofWords === 'command' ? ofWords : ofKind;
}

interface Wording {
  words: string;
  industrial: boolean;
  operation?: KindId;
}

function readKind(model: Model, signature: Signature, { words, industrial, operation }: Wording): Reading {
  const settled = readCore(words, operation);
  const worded = settled ?? lookUp(HINTS, words);
  const tagged = fromAttack(signature, worded);
  if (tagged) return tagged;
  if (operation && settled === operation) return { kind: operation, basis: 'words' };

  const classes = signature.classes.map(plainWords).join(' , ');
  const telling = refined(lookUp(TELLING_CLASSES, classes), worded);
  if (telling) return { kind: telling, basis: 'class' };
  if (settled) return { kind: settled, basis: 'words' };

  // The classifier has seen no industrial rules, and even a vague class is its author's own word.
  const vague = lookUp(VAGUE_CLASSES, classes);
  const guess = vague || industrial ? worded : guessKind(model, words, worded);
  if (guess && guess === worded) return { kind: guess, basis: 'words' };
  if (guess) return { kind: guess, basis: 'learned', hint: worded };
  return vague ? { kind: vague, basis: 'class' } : { kind: 'unknown', basis: 'none' };
}

/** The kind that the curated core settles on, if it does. */
function readCore(words: string, operation?: KindId): KindId | undefined {
  const phrased = lookUp(PHRASES, words) ?? lookUp(FAMILIES, words);
  if (operation) {
    // "LSASS read on the PLC's workstation" is no process read.
    const isHostBehaviour = phrased && KINDS[phrased].intent === 'hostile' && KINDS[operation].intent !== 'hostile';
    return isHostBehaviour && KINDS[operation].control !== 'change' ? phrased : operation;
  }
  return refined(lookUp(STATED_TACTICS, words), phrased) ?? phrased ?? lookUp(HEADINGS, words);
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
