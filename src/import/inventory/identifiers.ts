// The names, addresses and networks in an inventory's cells. Records that share one become one device.
import { countMaskBits, formatIpv4, parseIdentifier, parseIpv4, parseNetwork } from '../../model/address';
import { quoteText } from '../../model/format';
import { distinct } from '../../table/sets';
import { splitListCell } from '../fields';

/** In a table, a name may hold a comma and a space, as in `Pump 3, east`. */
const NAME_LIST = /^\[|^[\w.-]+(?:(?:[;|\n] ?|,)[\w.-]+)+$/;
/** What scanners, DHCP servers and people write for a device whose name they do not know. */
const NO_NAME =
  /^[([<]?(?:n\/[as]|tb[acd]|localhost(?:\.localdomain)?|bad_address|no ?name|unnamed|unbekannt|unknown(?: device| host)?|not (?:available|resolved|found))[)\]>]?$/i;
/** Any number of devices have these: loopback and unspecified addresses, masks, and MACs that are no one's. */
const NO_ADDRESS = /^(?:127\.|255\.|0\.0\.0\.0$|::1?$|fe80::1$|(?:00:){5}00$|(?:ff:){5}ff$)/;
const ADDRESS_RANGE = /^((?:\d+\.){3})(\d+)-((?:\d+\.){3})?(\d+)$/;
/** A longer range is a group of devices, even if it has a name. */
const MAX_RANGE_OF_ONE_DEVICE = 4;

interface Identifiers {
  names: string[];
  addresses: string[];
  networks: string[];
}

/** `10.0.3.0 / 255.255.255.0` becomes `10.0.3.0/24`, and `10.0.3.1 – 9` becomes `10.0.3.1-9`. */
const splitAddressCell = (cell: string): string[] =>
  splitListCell(cell).flatMap((item) =>
    item
      .replace(/(?<=\.\d+) ?[-–] ?(?=[\d.]+(?:\s|$))/g, '-')
      .replace(/ ?\/ ?(255\.[\d.]+)/g, (_, mask: string) => `/${countMaskBits(mask)}`)
      .replace(/ ?\/ ?(?=\d{1,3}(?:\s|$))/g, '/')
      .split(/\s+|\/(?=\d+\.)/),
  );

interface AddressRange {
  first: number;
  last: number;
}

/** `10.0.3.10-10.0.3.20` or `10.0.3.10-20`. */
function parseAddressRange(text: string): AddressRange | undefined {
  const [, prefix = '', from = '', lastPrefix = prefix, to = ''] = ADDRESS_RANGE.exec(text) ?? [];
  const first = parseIpv4(prefix + from) ?? Infinity;
  const last = parseIpv4(lastPrefix + to) ?? -1;
  return first <= last ? { first, last } : undefined;
}

/** The fewest networks that make up a range. */
function listNetworks({ first, last }: AddressRange): string[] {
  const networks: string[] = [];
  while (first <= last) {
    let size = 1;
    while (first % (2 * size) === 0 && first + 2 * size - 1 <= last) size *= 2;
    networks.push(`${formatIpv4(first)}/${32 - Math.log2(size)}`);
    first += size;
  }
  return networks;
}

/** Or why the record is rejected. Either kind of cell may hold the other's values. */
export function readIdentifiers(nameCells: string[], addressCells: string[], isTable: boolean): Identifiers | string {
  const names = nameCells.flatMap((cell) => (isTable && !NAME_LIST.test(cell) ? [cell] : splitListCell(cell)));
  const found: Identifiers = { names: [], addresses: [], networks: [] };
  const ranges: AddressRange[] = [];
  for (const text of distinct([...names, ...addressCells.flatMap(splitAddressCell)])) {
    const network = parseNetwork(text);
    // An address with a prefix length is a device, unless it is the network's own.
    const isSubnet = network?.text.startsWith(`${network.address}/`) && !/^(?:32|128)$/.test(String(network.bits));
    const range = parseAddressRange(text);
    const identifier = parseIdentifier(network?.address ?? text);
    if (network && isSubnet) found.networks.push(network.text);
    else if (range) ranges.push(range);
    else if (identifier?.kind === 'address') found.addresses.push(identifier.text);
    else if (names.includes(text)) found.names.push((identifier?.text ?? text).replace(/\s+/g, ' '));
    else if (!identifier || ADDRESS_RANGE.test(text)) return `${quoteText(text)} is not an address`;
  }
  found.names = found.names.filter((name) => /[\p{L}\p{N}]/u.test(name) && !NO_NAME.test(name));
  if (found.names.length && ranges.every(({ first, last }) => last - first < MAX_RANGE_OF_ONE_DEVICE)) {
    for (const { first, last } of ranges) for (let ip = first; ip <= last; ip++) found.addresses.push(formatIpv4(ip));
  } else found.networks.push(...ranges.flatMap(listNetworks));
  return { ...found, addresses: distinct(found.addresses).filter((address) => !NO_ADDRESS.test(address)) };
}

/** A network may have its mask or its prefix length in a cell of its own. */
export function readNetworks(cells: string[], mask = ''): string[] {
  const bits = mask.includes('.') ? countMaskBits(mask) : mask.replace('/', '');
  return cells.flatMap(splitAddressCell).flatMap((text) => {
    const network = parseNetwork(text) ?? parseNetwork(`${text}/${bits}`);
    if (network) return [network.text];
    const range = parseAddressRange(text);
    return range ? listNetworks(range) : [];
  });
}
