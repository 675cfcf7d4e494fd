// What the curated words make of a signature's name.
import { BEHAVIOURS } from './behaviours';
import { HEADINGS } from './headings';
import { HINTS, MALICIOUS_WORDS } from './hints';
import { findProtocol, INDUSTRIAL_WORDS, readOperation, type IndustrialProtocol } from './industrial';
import { KINDS, type KindId } from './kinds';
import { findMalwareFamily } from './malware';
import { EVERYDAY_EVENTS, PHRASES, STATED_TACTICS } from './phrases';
import { lookUpKind } from './vocabulary';

export interface Wording {
  words: string;
  protocol?: IndustrialProtocol;
  isIndustrial: boolean;
  /** What it does to a controller. */
  operation?: KindId;
  /** The kind of the malware family or attack tool that it names. */
  family?: KindId;
  /** It names malware, or has a word such as "trojan". */
  hasMaliciousWord: boolean;
  /** The kind that the core settles on. */
  definiteKind?: KindId;
  /** Where the core is silent, the kind that a loose word suggests. */
  hint?: KindId;
}

export function readWording(words: string): Wording {
  const protocol = findProtocol(words);
  const isIndustrial = !!protocol || INDUSTRIAL_WORDS.test(words);
  const operation = isIndustrial ? readOperation(words, protocol) : undefined;
  const family = findMalwareFamily(words);
  const hasMaliciousWord = !!family || MALICIOUS_WORDS.test(words);
  const phrased = lookUpKind(PHRASES, words) ?? family;
  const definiteKind = operation
    ? chooseOperation(operation, phrased)
    : chooseDefiniteKind(words, phrased, hasMaliciousWord);
  const hint = definiteKind ? undefined : lookUpKind(HINTS, words);
  return { words, protocol, isIndustrial, operation, family, hasMaliciousWord, definiteKind, hint };
}

/** "LSASS read on the PLC's workstation" is no process read. But nothing outranks a change to a controller. */
function chooseOperation(operation: KindId, phrased?: KindId): KindId {
  const { intent, control } = KINDS[operation];
  if (!phrased || intent === 'hostile' || control === 'change') return operation;
  return KINDS[phrased].intent === 'hostile' ? phrased : operation;
}

function chooseDefiniteKind(words: string, phrased: KindId | undefined, hasMaliciousWord: boolean): KindId | undefined {
  return (
    refineKind(lookUpKind(STATED_TACTICS, words), phrased) ??
    phrased ??
    (hasMaliciousWord ? undefined : lookUpKind(EVERYDAY_EVENTS, words)) ??
    lookUpKind(HEADINGS, words) ??
    lookUpKind(BEHAVIOURS, words)
  );
}

/** The words often say more than a label does. They are kept when the two agree on what kind of step it is. */
export function refineKind(labelled: KindId | undefined, worded: KindId | undefined): KindId | undefined {
  if (!labelled || !worded) return labelled;
  const label = KINDS[labelled];
  const words = KINDS[worded];
  const agree = label.tactic === words.tactic || (label.effect === words.effect && label.effect !== 'action');
  return agree ? worded : labelled;
}
