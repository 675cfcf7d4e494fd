// Addresses are saved with the case, so they must hold no credential.
import { InputError } from '../model/errors';
import { quoteText } from '../model/format';

/** Endings that mean a secret even where a name is written as one word, such as `apikey` or `PHPSESSID`. */
const SECRET_ENDING =
  /(?:token|secret|passw(?:or)?d|passphrase|credentials?|sess(?:ion)?id|(?:api|access|app|auth|private|user)key(?:id)?)\d*$/;
const SECRET_LAST_WORD = /(?:^| )(?:key|pass|pwd?|auth|authorization|jwt|bearer|hmac)\d*$/;
/** Keys that choose what is listed. */
const HARMLESS_KEY = /(?:^| )(?:sort|order|group|partition|routing|field|rule|registry|search|filter) key$/;
/** These also occur in filters, such as `sig_id=2009582` or `auth_result=failed`, so their value decides. */
const AMBIGUOUS_WORD = /(?:^| )(?:key|auth|token|secret|sig|signature|session)(?: |$)/;
const RANDOM_VALUE = /^[\w+/=.~ -]*(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{16}[\w+/=.~ -]*$/i;

function isCredential(name: string, value: string): boolean {
  const words = name
    .replace(/(?<=[a-z])(?=[A-Z])/g, ' ')
    .toLowerCase()
    .replace(/[^a-z\d]+/g, ' ')
    .trim();
  if (SECRET_ENDING.test(words.replaceAll(' ', ''))) return true;
  if (SECRET_LAST_WORD.test(words) && !HARMLESS_KEY.test(words)) return true;
  return AMBIGUOUS_WORD.test(words) && RANDOM_VALUE.test(value.replaceAll('-', ''));
}

export function parseSourceUrl(address: string): URL {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) throw new InputError('the address must start with http:// or https://');
  const parameter = [...url.searchParams].find(([name, value]) => isCredential(name, value));
  if (url.username || url.password || parameter) {
    const where = parameter ? ` in ${quoteText(parameter[0])}` : '';
    throw new InputError(
      `the address holds a credential${where}, and addresses are saved with the case; use the sign-in fields`,
    );
  }
  return url;
}
