import { toAddressOrdinal, toUrlKey, type IndicatorList, type AddressOrdinal } from '../../model/indicators';
import { memoize } from '../../table/groups';

/** One more than DNS allows, so that what is cut from a longer one is never a whole name. */
const MAX_NAME_LENGTH = 254;

export const listUrlHosts = memoize(
  ({ urls }: IndicatorList) => new Set(Array.from(urls.keys(), (key) => key.split(/[:/]/, 1)[0])),
);

/** For each range, the last address that it or any before it covers. */
const computeRangeMaxEnds = memoize(({ ranges }: IndicatorList) => {
  let furthest: AddressOrdinal = -1;
  return ranges.map(({ last }) => (furthest = last > furthest ? last : furthest));
});

/** The address itself, and every listed range that holds it. */
export function matchAddress(list: IndicatorList, address: string): string[] {
  const found = list.values.has(address) ? [address] : [];
  const { ranges } = list;
  const position = ranges.length ? toAddressOrdinal(address) : undefined;
  if (position === undefined) return found;
  // A binary search of its own, since an IPv6 position is a bigint.
  let low = 0;
  for (let high = ranges.length; low < high;) {
    const middle = (low + high) >>> 1;
    if (ranges[middle].first <= position) low = middle + 1;
    else high = middle;
  }
  const maxEnds = computeRangeMaxEnds(list);
  for (let at = low - 1; at >= 0 && maxEnds[at] >= position; at--)
    if (ranges[at].last >= position) found.push(ranges[at].value);
  return found;
}

/** A listed domain covers the names below it. A listed URL with no path covers its host. */
export function matchDomain({ values, urls }: IndicatorList, domain: string): string[] {
  const found: string[] = [];
  const site = urls.size ? urls.get(`${domain}/`) : undefined;
  if (site) found.push(site);
  for (let name = domain.slice(-MAX_NAME_LENGTH); name.includes('.'); name = name.slice(name.indexOf('.') + 1))
    if (values.has(name)) found.push(name);
  return found;
}

/** A listed URL covers itself with any query and, if it ends in a slash, all that is below it. */
export function matchUrl({ urls }: IndicatorList, url: string): string[] {
  if (!urls.size) return [];
  const key = toUrlKey(url);
  const [path] = key.split('?', 1);
  const folders = Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index + 1));
  return [key, path, `${path}/`, ...folders.slice(0, 20)].flatMap((candidate) => urls.get(candidate) ?? []);
}
