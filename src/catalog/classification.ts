import type { Signature } from '../model/alerts';
import { parseDetectorSignature } from '../model/telemetry';
import { normaliseWords } from '../model/format';
import { maxBy } from '../table/order';
import { describesAnswer, saysUnauthorised } from './claims';
import { SPECIFIC_CLASSES, VAGUE_CLASSES } from './classes';
import { guessKind } from './classifier/guess';
import { unpackTacticModel, type TacticModel } from './classifier/model';
import weights from './classifier/weights.json';
import { extractCves } from './cves';
import { KIND_BY_TACTIC, KINDS, type Intent, type ThreatKind, type KindId } from './kinds';
import { namesMalware } from './malware';
import { findRequiredPlatform, findServicePorts, type Platform } from './platforms';
import { parseTactic } from './tactics';
import { toCurrentTechniqueId, findKindByTechnique, extractTechniqueIds } from './techniques';
import { lookUpKind } from './vocabulary';
import { readWording, refineKind, type Wording } from './wording';

/** What a signature means, and what it can apply to. */
export interface Classification extends Omit<ThreatKind, 'techniques'> {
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

interface KindDecision {
  kind: KindId;
  basis: Classification['basis'];
  technique?: string;
}

const INTENTS = ['routine', 'odd', 'dual', 'suspect', 'hostile'];

let shippedModel: TacticModel | undefined;

/** The analyst's choice first, then the alert's own ATT&CK fields and class, then its words, then a guess. */
export function classifySignature(signature: Signature, chosen?: KindId): Classification {
  shippedModel ??= unpackTacticModel(weights);
  return classifyWithModel(shippedModel, signature, chosen);
}

/** As `classifySignature`, with other weights. */
export function classifyWithModel(model: TacticModel, signature: Signature, chosen?: KindId): Classification {
  const cves = [...new Set([signature.name, ...signature.classes].flatMap(extractCves))];
  const detected = parseDetectorSignature(signature.name);
  const words = normaliseWords([detected ?? signature.name, ...cves].join(' '));
  const wording = readWording(words);
  const { kind, basis, technique }: KindDecision = chosen
    ? { kind: chosen, basis: 'analyst' }
    : readKind(model, signature, wording);

  const { techniques, ...traits } = KINDS[kind];
  // A detector was trained to report attacks, whatever their labels say.
  const isDetectedAttack = detected !== undefined && !chosen && kind !== 'anomaly';
  // Not spread: objects of one shape are much quicker to read for a million bursts.
  return {
    name: traits.name,
    effect: traits.effect,
    tactic: traits.tactic,
    kind,
    basis,
    intent: isDetectedAttack ? 'hostile' : readIntent(traits, basis, wording),
    technique: basis === 'learned' ? undefined : (technique ?? techniques?.split(' ')[0]),
    control: readControl(traits, basis, wording),
    platform: findRequiredPlatform(words),
    protocol: wording.protocol?.name,
    ports: wording.protocol?.ports ?? findServicePorts(words),
    cves,
    namesMalware: namesMalware(signature.name, words, wording.family),
    unauthorised: saysUnauthorised(words),
    aboutAnswer: describesAnswer(words),
  };
}

function readKind(model: TacticModel, signature: Signature, wording: Wording): KindDecision {
  const { words, isIndustrial, operation, definiteKind, hint } = wording;
  const tagged = readAttackTags(signature, definiteKind ?? hint);
  if (tagged) return tagged;
  if (operation && definiteKind) return { kind: definiteKind, basis: 'words' };

  const classes = signature.classes.map(normaliseWords).join(' , ');
  const specific = refineKind(lookUpKind(SPECIFIC_CLASSES, classes), definiteKind ?? hint);
  if (specific) return { kind: specific, basis: 'class' };
  if (definiteKind) return { kind: definiteKind, basis: 'words' };

  // The classifier has seen no industrial rules, and even a vague class is its author's own word.
  const vague = lookUpKind(VAGUE_CLASSES, classes);
  const guess = vague || isIndustrial ? hint : guessKind(model, words, hint);
  if (guess) return { kind: guess, basis: guess === hint ? 'words' : 'learned' };
  return vague ? { kind: vague, basis: 'class' } : { kind: 'unknown', basis: 'none' };
}

/** A word such as "trojan" makes a step hostile whatever its tactic. Without one, a guess is never hostile. */
function readIntent(
  { intent, effect, tactic }: ThreatKind,
  basis: Classification['basis'],
  { hasMaliciousWord }: Wording,
): Intent {
  if (basis === 'words' && hasMaliciousWord && tactic && effect !== 'probe') return 'hostile';
  if (basis !== 'learned') return intent;
  if (hasMaliciousWord) return 'hostile';
  return intent === 'hostile' ? 'suspect' : intent;
}

/** Whatever a rule's author tagged it with, a stop or a write keeps its protection from greying. */
function readControl(
  { control }: ThreatKind,
  basis: Classification['basis'],
  { operation, protocol }: Wording,
): ThreatKind['control'] {
  const worded = operation && basis !== 'analyst' ? KINDS[operation].control : undefined;
  if (control === 'change' || worded === 'change') return 'change';
  if (protocol?.general) return undefined;
  return protocol && worded === 'command' ? worded : control;
}

function readAttackTags({ name, attack, classes }: Signature, worded?: KindId): KindDecision | undefined {
  const byTechnique = [name, ...attack, ...classes].flatMap(extractTechniqueIds).flatMap((id) => {
    const kind = findKindByTechnique(id);
    return kind ? [{ kind, technique: toCurrentTechniqueId(id) }] : [];
  });
  const byTactic = [...attack, ...classes].flatMap((text) => {
    const tactic = parseTactic(text);
    return tactic ? [{ kind: KIND_BY_TACTIC[tactic] }] : [];
  });
  const chosen = maxBy<{ kind: KindId; technique?: string }>(
    byTechnique.length ? byTechnique : byTactic,
    ({ kind }) =>
      (worded && refineKind(kind, worded) === worded ? INTENTS.length : 0) + INTENTS.indexOf(KINDS[kind].intent),
  );
  return chosen && { ...chosen, kind: refineKind(chosen.kind, worded) ?? chosen.kind, basis: 'attack' };
}
