// A live source is read part by part, and each part keeps the roles that the earlier ones gave their fields.
import { ALERT_ROLES, type InferredRoles, type AlertRole } from '../../model/source';
import { distinct } from '../../table/sets';
import type { ColumnProfile } from '../column-profile';
import type { SlotKeys } from './format';
import { STANDARD_KEYS } from './field-names';

/** Some records make up the names of their fields. */
const MAX_UNUSED_KEYS = 2000;

export const NO_EARLIER_ROLES: InferredRoles = { roles: {}, unused: [] };

export const listAssignedKeys = ({ roles }: InferredRoles): string[] => Object.values(roles).flat();

/** The keys that were given each role, then those of its usual names that no record has had yet. */
export function carryOverRoles(earlier: InferredRoles): SlotKeys {
  const seen = new Set([...listAssignedKeys(earlier), ...earlier.unused]);
  return Object.fromEntries(
    ALERT_ROLES.flatMap((role) => {
      const keys = earlier.roles[role];
      return keys ? [[role, [...keys, ...STANDARD_KEYS[role].filter((key) => !seen.has(key))]]] : [];
    }),
  );
}

/** The kept choices that a name alone did not settle, of which the analyst is told with each part. */
export const listGuessedRoles = ({ roles }: InferredRoles, columns: ColumnProfile[]): [AlertRole, string][] =>
  ALERT_ROLES.flatMap((role) =>
    columns
      .filter(({ key }) => roles[role]?.includes(key) && !STANDARD_KEYS[role].includes(key))
      .map(({ field }): [AlertRole, string] => [role, field]),
  );

/** Adds the roles of these columns. A format's own keys need not be stored, and an empty column is not judged yet. */
export function addInferredRoles(
  earlier: InferredRoles,
  columns: ColumnProfile[],
  keys: SlotKeys,
  given: SlotKeys,
): InferredRoles {
  const filled = columns.filter((column) => column.filled).map(({ key }) => key);
  const seen = new Set([...listAssignedKeys(earlier), ...filled]);
  const roles: InferredRoles['roles'] = {};
  for (const role of ALERT_ROLES) {
    const judged = distinct(keys[role] ?? []).filter((key) => seen.has(key) && !given[role]?.includes(key));
    if (judged.length) roles[role] = judged;
  }
  const used = new Set(Object.values(keys).flat());
  return {
    roles,
    unused: distinct([...earlier.unused, ...filled.filter((key) => !used.has(key))]).slice(0, MAX_UNUSED_KEYS),
  };
}
