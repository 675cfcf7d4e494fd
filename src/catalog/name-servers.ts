// An alert about a lookup has the name server as its end, and not the domain that was looked up.
import { normaliseWords } from '../model/format';
import { compileWordPattern } from './vocabulary';

/** Those of Google, Cloudflare, Quad9 and OpenDNS, in their canonical spelling. */
// prettier-ignore
export const PUBLIC_RESOLVERS: ReadonlySet<string> = new Set([
  '8.8.8.8', '8.8.4.4', '2001:4860:4860::8888', '2001:4860:4860::8844',
  '1.1.1.1', '1.0.0.1', '2606:4700:4700::1111', '2606:4700:4700::1001',
  '9.9.9.9', '149.112.112.112', '2620:fe::fe', '2620:fe::9',
  '208.67.222.222', '208.67.220.220', '2620:119:35::35', '2620:119:53::53',
]);

const LOOKUP = compileWordPattern('dns (?:quer*|lookup*|request*|repl*|response*)|domain lookup*');

export const isAboutLookup = (signature: string): boolean => LOOKUP.test(normaliseWords(signature));
