import { groupBy } from '../../table/groups';

/** A host name without case, Windows domain or a machine account's `$`. */
export const toHostNameKey = (name: string): string => name.toLowerCase().replace(/^.*\\|\$$/g, '');

export const toShortHostName = (key: string): string => key.split('.', 1)[0];

/** Hosting providers name their customers' machines, at any depth, so two names there have nothing in common. */
// prettier-ignore
const HOSTING_DOMAINS = new Set([
  'amazonaws.com', 'cloudfront.net', 'elasticbeanstalk.com', 'azure.com', 'azurewebsites.net', 'cloudapp.net',
  'googleusercontent.com', 'appspot.com', 'herokuapp.com', 'linode.com', 'linodeusercontent.com', 'vultr.com',
  'vultrusercontent.com', 'your-server.de', 'ovh.net', 'contaboserver.net', 'secureserver.net', 'nip.io', 'sslip.io',
]);

/** Dynamic DNS and tunnels: anybody may take a name directly under one of these. */
// prettier-ignore
const DYNAMIC_DOMAINS = new Set([
  'duckdns.org', 'dyndns.org', 'dynu.net', 'dynv6.net', 'ddns.net', 'no-ip.org', 'no-ip.biz', 'hopto.org', 'zapto.org',
  'sytes.net', 'myftp.org', 'mooo.com', 'synology.me', 'myfritz.net', 'ngrok.io', 'ngrok-free.app', 'trycloudflare.com',
]);

/** Such as `co.uk` and `com.br`. */
const COUNTRY_REGISTRY = /^(?:com?|org?|net?|gov?|ac|edu|ltd|plc)\.[a-z]{2}$/;

/** The end of a name that has one owner: its last two labels, or more if those are a provider's or a registry's. */
export function findOwnedSuffix(name: string): string {
  const labels = name.toLowerCase().split('.');
  const domain = labels.slice(-2).join('.');
  if (HOSTING_DOMAINS.has(domain)) return labels.join('.');
  return DYNAMIC_DOMAINS.has(domain) || COUNTRY_REGISTRY.test(domain) ? labels.slice(-3).join('.') : domain;
}

/** The domain that a host is in, unless anybody can have a name there, as under `com`, `co.uk` or a provider's domain. */
export function findOwnDomain(key: string): string | undefined {
  return findOwnedSuffix(key) === key ? undefined : key.slice(key.indexOf('.') + 1);
}

/** Gives each name key the key of its device: `plc1.site.local` is `plc1`, unless another domain has a `plc1` too. */
export function createHostNameUnifier(keys: Iterable<string>): (key: string) => string {
  const inDomains = groupBy(
    [...new Set(keys)].filter((key) => key.includes('.')),
    toShortHostName,
  );
  return (key) => (inDomains.get(toShortHostName(key))?.length === 1 ? toShortHostName(key) : key);
}
