// The lists in a device's form. Each reader throws at the first item that it cannot read, so none is lost in silence.
import { extractCves } from '../../catalog/cves';
import { toCanonicalAddress } from '../../model/address';
import { InputError } from '../../model/errors';
import { quoteText } from '../../model/format';

const LAST_PORT = 65_535;

function parseList<T>(text: string, separator: RegExp, what: string, read: (item: string) => T[] | undefined): T[] {
  const items = text.split(separator).map((item) => item.trim());
  const values = items.filter(Boolean).flatMap((item) => {
    const found = read(item);
    if (!found) throw new InputError(`${quoteText(item)} is not ${what}.`);
    return found;
  });
  return [...new Set(values)];
}

export const parseAddressesField = (text = ''): string[] =>
  parseList(text, /[\s,;]+/, 'an address', (item) => {
    const address = toCanonicalAddress(item);
    return address ? [address] : undefined;
  });

/** Takes `502`, `502/tcp`, `udp/161` and `20000-20005`. */
export const parsePortsField = (text = ''): number[] =>
  parseList(text.replace(/\s*[-–]\s*(?=\d)/g, '-'), /[\s,;]+/, 'a port from 1 to 65535', (item) => {
    const [, from, to = from] = /^(?:(?:tcp|udp)[/:])?(\d+)(?:-(\d+))?(?:\/(?:tcp|udp))?$/i.exec(item) ?? [];
    const first = Number(from);
    const last = Number(to);
    if (!(first >= 1 && first <= last && last <= LAST_PORT)) return undefined;
    return Array.from({ length: last - first + 1 }, (_, i) => first + i);
  });

export const parseCvesField = (text = ''): string[] =>
  parseList(text, /[,;]|\s(?=cve)/i, 'a CVE id, such as CVE-2021-44228', (item) => {
    const normalise = (id: string): string => id.toUpperCase().replace(/[-_ .]/g, '');
    const found = extractCves(item);
    return found.length === 1 && normalise(found[0]) === normalise(item) ? found : undefined;
  });
