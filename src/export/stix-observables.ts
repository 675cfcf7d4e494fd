// https://docs.oasis-open.org/cti/stix/v2.1/os/stix-v2.1-os.html, sections 2.9, 6 and 9
import { v5 as namedUuid } from 'uuid';
import { isMac } from '../model/address';
import { getHashAlgorithm, type AffectedAsset, type Observable } from '../model/response';

/** The standard's own, so that every producer gives the same observable the same id. */
const NAMESPACE = '00abedb4-aa42-466c-9c01-fed23315a9b7';

const TYPES = { domain: 'domain-name', url: 'url', mailbox: 'email-addr' };

const createCyberObservable = (type: string, identity: object) => ({
  type,
  spec_version: '2.1',
  id: `${type}--${namedUuid(JSON.stringify(identity), NAMESPACE)}`,
  ...identity,
});

function findAddressType(address: string): string {
  if (isMac(address)) return 'mac-addr';
  return address.includes(':') ? 'ipv6-addr' : 'ipv4-addr';
}

export function createAssetObservable({ name, isAccount, addresses }: AffectedAsset) {
  if (isAccount) return createCyberObservable('user-account', { account_login: name });
  return addresses.length ? createCyberObservable(findAddressType(addresses[0]), { value: addresses[0] }) : undefined;
}

/** STIX demands RFC 3986, which allows less than browsers and attackers do. */
function encodeUrl(text: string): string {
  const { protocol, host, pathname, search } = new URL(text);
  const encode = (part: string): string =>
    part.replace(/[^\w!$%&'()*+,./:;=?@~-]|%(?![\da-f]{2})/gi, encodeURIComponent);
  const rest = encode(pathname + search);
  const isIpv6 = host.startsWith('[');
  return `${protocol}//${isIpv6 ? host : encode(host)}${rest === '/' ? '' : rest}`;
}

/** STIX demands RFC 5322, which has no room for `zoë@example.org`. */
function isPlainMailbox(address: string): boolean {
  const [local, domain] = address.split('@');
  return (
    local.split('.').every((atom) => /^[\w!#$%&'*+/=?^`{|}~-]+$/.test(atom)) &&
    domain.split('.').every((label) => /^(?!-)[a-z\d-]+(?<!-)$/i.test(label))
  );
}

/** The object, and the pattern that finds it. */
export function createStixObservable({ type, value: written }: Observable) {
  const value = type === 'url' ? encodeUrl(written) : written;
  const toPattern = (path: string): string => `[${path} = '${value.replace(/['\\]/g, '\\$&')}']`;
  if (type === 'file')
    return { object: createCyberObservable('file', { name: value }), pattern: toPattern('file:name') };
  if (type === 'mailbox' && !isPlainMailbox(value))
    return {
      object: createCyberObservable('user-account', { account_login: value }),
      pattern: toPattern('user-account:account_login'),
    };
  if (type === 'hash') {
    const algorithm = getHashAlgorithm(value);
    return {
      object: createCyberObservable('file', { hashes: { [algorithm]: value } }),
      pattern: toPattern(`file:hashes.'${algorithm}'`),
    };
  }
  const stixType = type === 'address' ? findAddressType(value) : TYPES[type];
  return { object: createCyberObservable(stixType, { value }), pattern: toPattern(`${stixType}:value`) };
}
