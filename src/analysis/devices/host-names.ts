import { groupBy } from '../../table/groups';

/** A host name without case, Windows domain or a machine account's `$`. */
export const toHostNameKey = (name: string): string => name.toLowerCase().replace(/^.*\\|\$$/g, '');

export const toShortHostName = (key: string): string => key.split('.', 1)[0];

/** Gives each name key the key of its device: `plc1.site.local` is `plc1`, unless another domain has a `plc1` too. */
export function createHostNameUnifier(keys: Iterable<string>): (key: string) => string {
  const inDomains = groupBy(
    [...new Set(keys)].filter((key) => key.includes('.')),
    toShortHostName,
  );
  return (key) => (inDomains.get(toShortHostName(key))?.length === 1 ? toShortHostName(key) : key);
}
