// A live source is read part by part, and each part keeps to what was made of the earlier ones.
import { ROLES, type Judged, type Role } from '../../model/source';
import { distinct } from '../../table/sets';
import type { Column } from '../profile';
import type { SlotKeys } from './format';
import { PLAIN_KEYS } from './names';

/** Some records make up the names of their fields. */
const MOST_UNUSED = 2000;

export const NOTHING_JUDGED: Judged = { roles: {}, unused: [] };

export const keysInRoles = ({ roles }: Judged): string[] => Object.values(roles).flat();

/** The keys that were given each role, then those of its usual names that no record has had yet. */
export function keepRoles(earlier: Judged): SlotKeys {
  const seen = new Set([...keysInRoles(earlier), ...earlier.unused]);
  return Object.fromEntries(
    ROLES.flatMap((role) => {
      const keys = earlier.roles[role];
      return keys ? [[role, [...keys, ...PLAIN_KEYS[role].filter((key) => !seen.has(key))]]] : [];
    }),
  );
}

/** The kept choices that a name alone did not settle, of which the analyst is told with each part. */
export const listLoose = ({ roles }: Judged, columns: Column[]): [Role, string][] =>
  ROLES.flatMap((role) =>
    columns
      .filter(({ key }) => roles[role]?.includes(key) && !PLAIN_KEYS[role].includes(key))
      .map(({ field }): [Role, string] => [role, field]),
  );

/** Adds what was made of these columns. A format's own keys need no keeping, and an empty column is not judged yet. */
export function addJudged(earlier: Judged, columns: Column[], keys: SlotKeys, given: SlotKeys): Judged {
  const filled = columns.filter((column) => column.filled).map(({ key }) => key);
  const seen = new Set([...keysInRoles(earlier), ...filled]);
  const roles: Judged['roles'] = {};
  for (const role of ROLES) {
    const judged = distinct(keys[role] ?? []).filter((key) => seen.has(key) && !given[role]?.includes(key));
    if (judged.length) roles[role] = judged;
  }
  const used = new Set(Object.values(keys).flat());
  return {
    roles,
    unused: distinct([...earlier.unused, ...filled.filter((key) => !used.has(key))]).slice(0, MOST_UNUSED),
  };
}
