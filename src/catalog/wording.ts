// What the curated words make of a signature's name.
import { BEHAVIOURS } from './behaviours';
import { HEADINGS } from './headings';
import { HINTS, MALICE } from './hints';
import { findProtocol, INDUSTRIAL, readOperation, type Protocol } from './industrial';
import { KINDS, type KindId } from './kinds';
import { findFamily } from './malware';
import { EVERYDAY_EVENTS, PHRASES, STATED_TACTICS } from './phrases';
import { lookUp } from './vocabulary';

export interface Wording {
  words: string;
  protocol?: Protocol;
  isIndustrial: boolean;
  /** What it does to a controller. */
  operation?: KindId;
  /** The kind of the malware family or attack tool that it names. */
  family?: KindId;
  /** It names malware, or has a word such as "trojan". */
  saysMalice: boolean;
  /** The kind that the core settles on. */
  settled?: KindId;
  /** Where the core is silent, the kind that a loose word suggests. */
  hint?: KindId;
}

export function readWording(words: string): Wording {
  const protocol = findProtocol(words);
  const isIndustrial = !!protocol || INDUSTRIAL.test(words);
  const operation = isIndustrial ? readOperation(words, protocol) : undefined;
  const family = findFamily(words);
  const saysMalice = !!family || MALICE.test(words);
  const phrased = lookUp(PHRASES, words) ?? family;
  const settled = operation ? chooseOperation(operation, phrased) : settle(words, phrased, saysMalice);
  const hint = settled ? undefined : lookUp(HINTS, words);
  return { words, protocol, isIndustrial, operation, family, saysMalice, settled, hint };
}

/** "LSASS read on the PLC's workstation" is no process read. But nothing outranks a change to a controller. */
function chooseOperation(operation: KindId, phrased?: KindId): KindId {
  const { intent, control } = KINDS[operation];
  if (!phrased || intent === 'hostile' || control === 'change') return operation;
  return KINDS[phrased].intent === 'hostile' ? phrased : operation;
}

function settle(words: string, phrased: KindId | undefined, saysMalice: boolean): KindId | undefined {
  return (
    refineKind(lookUp(STATED_TACTICS, words), phrased) ??
    phrased ??
    (saysMalice ? undefined : lookUp(EVERYDAY_EVENTS, words)) ??
    lookUp(HEADINGS, words) ??
    lookUp(BEHAVIOURS, words)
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
