// Who owns a name, by the Public Suffix List.
import type * as Tldts from 'tldts';

let tldts: typeof Tldts | undefined;

/** The list is too large for the first screen, so it comes with a case's first devices. */
export async function loadPublicSuffixes(): Promise<void> {
  // From the package's modules, the bundler would copy the list's text into each place that uses it.
  tldts ??= await import('tldts/dist/index.esm.min.js');
}

/** Providers that name their customers' machines, at any depth, in domains that the list does not hold. */
// prettier-ignore
const UNLISTED_PROVIDERS = new Set([
  'amazonaws.com', 'azure.com', 'googleusercontent.com', 'vultr.com', 'vultrusercontent.com', 'your-server.de',
  'ovh.net', 'contaboserver.net', 'secureserver.net', 'nip.io', 'sslip.io', 'mooo.com',
]);

/** Endings of the internet that sites also give to their own networks. */
// prettier-ignore
const ALSO_INTERNAL = new Set([
  'ad', 'ads', 'arpa', 'box', 'data', 'energy', 'engineering', 'global', 'group', 'industries', 'it', 'network',
  'office', 'prod', 'security', 'services', 'systems', 'works', 'zone',
]);

function getTldts(): typeof Tldts {
  if (!tldts) throw new Error('The Public Suffix List is not loaded');
  return tldts;
}

/** Whether a name in lower case ends as those of the internet do. `example` stands for them in documents. */
export function isInternetName(key: string): boolean {
  const ending = /\.([^.]+)$/.exec(key)?.[1];
  if (!ending || ALSO_INTERNAL.has(ending)) return false;
  return ending === 'example' || getTldts().parse(key, { extractHostname: false }).isIcann === true;
}

/** The end of a name that has one owner: its last two labels, or more if those are a provider's or a registry's. */
export function findOwnedSuffix(name: string): string {
  const host = name.toLowerCase();
  const domain = getTldts().getDomain(host, { allowPrivateDomains: true, extractHostname: false });
  return domain && !UNLISTED_PROVIDERS.has(domain) ? domain : host;
}

/** The domain that a host is in, unless anybody can have a name there, as under `com`, `co.uk` or a provider's domain. */
export function findOwnDomain(key: string): string | undefined {
  return findOwnedSuffix(key) === key ? undefined : key.slice(key.indexOf('.') + 1);
}
