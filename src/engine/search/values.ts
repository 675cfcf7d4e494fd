// What the value of a search term means. One that can mean nothing is an error, since "0 alerts" would be believed.
import { refang } from '../../import/alerts/parse-entities';
import { parseTimeText } from '../../import/time/parse';
import { toCanonicalAddress, parseIdentifier, parseNetwork } from '../../model/address';
import { getClock } from '../../model/clock';
import { InputError } from '../../model/errors';
import { formatIsoTime } from '../../model/time';
import { quoteText } from '../../model/format';
import type { SearchTerm } from './parse';

export type TextTest = (text: string) => boolean;

export const HIGHEST_PORT = 65535;

function throwInvalidValue({ field, value }: SearchTerm, wanted: string): never {
  throw new InputError(`${field ? `${field}: needs` : 'The search needs'} ${wanted}, not ${quoteText(value)}.`);
}

/** In the site's zone, unless it names its own. */
export function parseTimeTerm(term: SearchTerm, zone: string): number {
  const parsed = parseTimeText(term.value);
  if (!parsed || parsed.yearless || parsed.order === 'either')
    throwInvalidValue(term, 'a time such as 2026-03-06T14:00');
  return parsed.zoned ? parsed.time : getClock(zone).parse(formatIsoTime(parsed.time).slice(0, -1));
}

export function parsePortTerm(term: SearchTerm): [low: number, high: number] {
  const [, first, last = first] = /^=?(\d+)(?:-(\d+))?$/.exec(term.value) ?? [];
  const low = Number(first);
  const high = Number(last);
  return low <= high && high <= HIGHEST_PORT
    ? [low, high]
    : throwInvalidValue(term, 'a port such as 502, or a range such as 1-1023');
}

export function parseChoiceTerm(term: SearchTerm, options: readonly string[]): number {
  const at = options.indexOf(term.value.toLowerCase().replace(/^=/, ''));
  return at >= 0 ? at : throwInvalidValue(term, `one of ${options.join(', ')}`);
}

export function checkHash(term: SearchTerm): void {
  if (!/^=?[\da-f]+$/i.test(term.value)) throwInvalidValue(term, 'hexadecimal digits');
}

/** Refuses a damaged range, an address with a port, and where only a device can be meant, a damaged address. */
export function checkAddress(term: SearchTerm): void {
  const { field } = term;
  const value = refang(term.value);
  if (/^\d+(?:\.\d+){3}:\d+$/.test(value)) throwInvalidValue(term, 'the port apart, as in 10.0.3.7 port:502');
  if (/^\d+(?:\.\d+){2,}\/\d*$/.test(value) && !parseNetwork(value))
    throwInvalidValue(term, 'a range such as 10.0.3.0/24');
  if (field && /^\d+(?:\.\d+){3,}$/.test(value) && !toCanonicalAddress(value))
    throwInvalidValue(term, 'an address such as 10.0.3.7');
}

const MAYBE_ADDRESS = /(?<![\d.])\d{1,3}(?:\.\d{1,3}){3}(?!\.?\d)|(?<![\w:])[\da-f]*[:-][\da-f:-]{2,44}(?![\w:])/gi;

/** The addresses that a text is or holds, each in its canonical spelling. */
function findAddresses(text: string): string[] {
  const found = (text.match(MAYBE_ADDRESS) ?? []).flatMap((part) => toCanonicalAddress(part) ?? []);
  if (found.length || text.length > 64) return found;
  const whole = parseIdentifier(text);
  return whole?.kind === 'address' ? [whole.text] : [];
}

/** Tests for a part of a text, or for all of it if the value starts with `=`. An address is never a part of a longer one. */
export function createTextTest(value: string): TextTest {
  const asTyped = createSpellingTest(value);
  if (refang(value) === value) return asTyped;
  const refanged = createSpellingTest(refang(value));
  return (text) => asTyped(text) || refanged(text);
}

function createSpellingTest(value: string): TextTest {
  const network = parseNetwork(value);
  if (network) return (text) => findAddresses(text).some((address) => network.contains(address));
  const address = toCanonicalAddress(value);
  if (address) {
    // Whatever its padding, an IPv4 address ends as it does here. That rules most texts out quickly.
    const ending = address.includes('.') ? address.slice(address.lastIndexOf('.') + 1) : '';
    return (text) => text.includes(ending) && findAddresses(text).includes(address);
  }
  const wanted = value.toLowerCase();
  return (text) =>
    text.toLowerCase().includes(wanted) || (wanted.startsWith('=') && text.toLowerCase() === wanted.slice(1));
}

/** In an original field a number, such as a port, is whole too. */
export function createFieldTest(value: string): TextTest {
  if (!/^\d+$/.test(value)) return createTextTest(value);
  const whole = new RegExp(String.raw`(?<![\da-z]|\d\.)${value}(?:\.0+)?(?![\da-z]|\.\d)`, 'i');
  return (text) => whole.test(text);
}
