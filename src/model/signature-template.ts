// Some sensors write an id, an address or a name into each alert's signature. Those are its parameters.

const ADDRESS =
  /(?<![\w.]|\bv(?:ersion)? )(?:\d{1,3}\.){3}\d{1,3}(?::\d{1,5})?(?!\.?\w)|(?<![\w:])(?=[\da-f:]*\d)(?:(?:[\da-f]{1,4}:){5,7}|(?:[\da-f]{1,4}:){1,6}:(?:[\da-f]{1,4}:){0,5})[\da-f]{1,4}(?![\w:])/gi;

/** A GUID, a hash or a long hexadecimal number. */
const HEX_ID = /\b(?:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|(?=[a-f]*\d)(?=\d*[a-f])[\da-f]{8,})\b/gi;

/** A long number, or one that is labelled as an id, unless it names the rule, a flaw, a standard or a port. */
const NUMBER =
  /(?<![\w.:-]|\b(?:rule|sid|signature|event|code|port|iec|iso)(?:[ _]?id)?[ :=#]{1,2})(?:\d{5,}|(?<=(?:\b(?:id|pid|session|ticket)[ :=]{1,2}|#))\d+)(?![\w:-]|\.\d)/gi;

/** `ana@corp.example` or `CORP\ana`. */
const ACCOUNT =
  /(?<![\w.\\+-])(?:[\w.+-]+@[\w-]+(?:\.[\w-]+)+|(?<=\b(?:for|by|as|user|account) )[\w-]+\\[\w.$-]+(?![\w\\]))/gi;

/** Whatever follows "for user" and the like, unless it goes on with the sentence. */
const LABELLED_NAME =
  /(?<=\b(?:(?:for|by|from|on|of|to|as) (?:user|account|host|computer|device)|(?:user|account|host)[:=]) ?)(?<![\w<])(?:'[^']+'|"[^"]+"|[\w.$-]*\w(?=$|[,;)]| (?:on|from|at|to)\b))/gi;

/** After a preposition or a label, a word with the digits that host and user names have, and standards do not. */
const NUMBERED_NAME =
  /(?<=\b(?:on|from|to|by|for|user|host|account) )(?!(?:cve|kb|iec|apt|base|sha|office)[\d-]|ms\d\d|s7|win(?:32|64)|x\d\d|ta?\d{4}|[om]365)[a-z][\w.-]*?(?:[a-z][-_.]\d|\d\d|(?<=user|host|pc|ws|srv|plc|dc)\d)[\w.-]*(?<!\.)/gi;

/** With fewer words than this, a number is what tells two rules apart. */
const MIN_WORDS_TO_MASK_NUMBERS = 3;

/** The signature with its parameters as `<id>`, `<address>` and `<name>`. Signatures with one template are one threat. */
export function toSignatureTemplate(signature: string): string {
  if (signature.includes('_') && !signature.includes(' '))
    return toSignatureTemplate(signature.replaceAll('_', ' ')).replaceAll(' ', '_');
  const named = signature
    .replace(HEX_ID, '<id>')
    .replace(ADDRESS, '<address>')
    .replace(ACCOUNT, '<name>')
    .replace(LABELLED_NAME, '<name>')
    .replace(NUMBERED_NAME, '<name>');
  const words = signature.match(/\b\p{L}{2,}\b/gu)?.length ?? 0;
  if (words === 0) return signature;
  return words < MIN_WORDS_TO_MASK_NUMBERS ? named : named.replace(NUMBER, '<id>');
}
