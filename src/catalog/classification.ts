import type { Signature } from '../model/alerts';
import { plainWords } from '../model/words';
import { best } from '../table/order';
import { describesAnswer, saysUnauthorised } from './claims';
import { TELLING_CLASSES, VAGUE_CLASSES } from './classes';
import { guessKind } from './classifier/guess';
import { unpackModel, type Model } from './classifier/model';
import weights from './classifier/weights.json';
import { cvesIn } from './cves';
import { KIND_OF_TACTIC, KINDS, type Intent, type Kind, type KindId } from './kinds';
import { namesMalware } from './malware';
import { platformNeeded, servicePorts, type Platform } from './platforms';
import { tacticNamed } from './tactics';
import { currentId, kindOfTechnique, techniquesIn } from './techniques';
import { lookUp } from './vocabulary';
import { readWording, refineKind, type Wording } from './wording';

/** What a signature means, and what it can apply to. */
export interface Classification extends Omit<Kind, 'techniques'> {
  kind: KindId;
  /** Where the kind came from. */
  basis: 'analyst' | 'attack' | 'class' | 'words' | 'learned' | 'none';
  technique?: string;
  platform?: Platform;
  protocol?: string;
  ports?: number[];
  cves: string[];
  /** The name identifies a malware family or an attack tool, and does not hedge. */
  namesMalware: boolean;
  /** The sensor itself says that the actor or the command is not allowed. */
  unauthorised: boolean;
  /** The name describes what a server sent back. */
  aboutAnswer: boolean;
}

interface Reading {
  kind: KindId;
  basis: Classification['basis'];
  technique?: string;
}

const INTENTS = ['routine', 'odd', 'dual', 'suspect', 'hostile'];

let shippedModel: Model | undefined;

/** The analyst's choice first, then the alert's own ATT&CK fields and class, then its words, then a guess. */
export function classifySignature(signature: Signature, chosen?: KindId): Classification {
  shippedModel ??= unpackModel(weights);
  return meaningWith(shippedModel, signature, chosen);
}

/** As `classifySignature`, with other weights. */
export function meaningWith(model: Model, signature: Signature, chosen?: KindId): Classification {
  const cves = [...new Set([signature.name, ...signature.classes].flatMap(cvesIn))];
  const words = plainWords([signature.name, ...cves].join(' '));
  const wording = readWording(words);
  const { kind, basis, technique }: Reading = chosen
    ? { kind: chosen, basis: 'analyst' }
    : readKind(model, signature, wording);

  const { techniques, ...traits } = KINDS[kind];
  // Not spread: objects of one shape are much quicker to read for a million bursts.
  return {
    name: traits.name,
    effect: traits.effect,
    tactic: traits.tactic,
    kind,
    basis,
    intent: readIntent(traits, basis, wording),
    technique: basis === 'learned' ? undefined : (technique ?? techniques?.split(' ')[0]),
    control: readControl(traits, basis, wording),
    platform: platformNeeded(words),
    protocol: wording.protocol?.name,
    ports: wording.protocol?.ports ?? servicePorts(words),
    cves,
    namesMalware: namesMalware(signature.name, words, wording.family),
    unauthorised: saysUnauthorised(words),
    aboutAnswer: describesAnswer(words),
  };
}

function readKind(model: Model, signature: Signature, wording: Wording): Reading {
  const { words, isIndustrial, operation, settled, hint } = wording;
  const tagged = fromAttack(signature, settled ?? hint);
  if (tagged) return tagged;
  if (operation && settled) return { kind: settled, basis: 'words' };

  const classes = signature.classes.map(plainWords).join(' , ');
  const telling = refineKind(lookUp(TELLING_CLASSES, classes), settled ?? hint);
  if (telling) return { kind: telling, basis: 'class' };
  if (settled) return { kind: settled, basis: 'words' };

  // The classifier has seen no industrial rules, and even a vague class is its author's own word.
  const vague = lookUp(VAGUE_CLASSES, classes);
  const guess = vague || isIndustrial ? hint : guessKind(model, words, hint);
  if (guess) return { kind: guess, basis: guess === hint ? 'words' : 'learned' };
  return vague ? { kind: vague, basis: 'class' } : { kind: 'unknown', basis: 'none' };
}

/** A word such as "trojan" makes a step hostile whatever its tactic. Without one, a guess is never hostile. */
function readIntent({ intent, effect, tactic }: Kind, basis: Classification['basis'], { saysMalice }: Wording): Intent {
  if (basis === 'words' && saysMalice && tactic && effect !== 'probe') return 'hostile';
  if (basis !== 'learned') return intent;
  if (saysMalice) return 'hostile';
  return intent === 'hostile' ? 'suspect' : intent;
}

/** Whatever a rule's author tagged it with, a stop or a write keeps its protection from greying. */
function readControl(
  { control }: Kind,
  basis: Classification['basis'],
  { operation, protocol }: Wording,
): Kind['control'] {
  const worded = operation && basis !== 'analyst' ? KINDS[operation].control : undefined;
  if (control === 'change' || worded === 'change') return 'change';
  if (protocol?.general) return undefined;
  return protocol && worded === 'command' ? worded : control;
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
      (worded && refineKind(kind, worded) === worded ? INTENTS.length : 0) + INTENTS.indexOf(KINDS[kind].intent),
  );
  return chosen && { ...chosen, kind: refineKind(chosen.kind, worded) ?? chosen.kind, basis: 'attack' };
}
