// The analyst's choice of columns, laid over what the readers propose.
import { toFieldKey } from '../model/field-names';
import {
  COLUMN_ROLES,
  INVENTORY_ROLE_NAMES,
  MULTI_FIELD_ROLES,
  ALERT_ROLE_NAMES,
  type ColumnChoice,
  type ColumnRole,
  type FieldsByRole,
  type SavedAnswer,
} from '../model/source';
import { formatList, quoteText } from '../model/format';
import { groupBy } from '../table/groups';
import { distinct } from '../table/sets';
import type { RoleAssignment } from './role-assigner';
import type { FileLayout } from './layouts/layout';
import { isAddress, isHostName, isInstant, isTimeOfDay, profileColumns, type ColumnProfile } from './column-profile';

type KeysByRole = Partial<Record<ColumnRole, string[]>>;

export const listChosenFields = (chosen: string | string[] = []): string[] => [chosen].flat().filter(Boolean);

/** The fields of a file that have these keys, in the order of the keys. */
export function findFieldsByRole(fields: string[], keys: KeysByRole): FieldsByRole {
  const fieldByKey = new Map(fields.toReversed().map((field) => [toFieldKey(field), field]));
  const found: FieldsByRole = {};
  for (const role of COLUMN_ROLES) {
    const inRole = keys[role]?.map((key) => fieldByKey.get(key)).filter((field) => field !== undefined);
    if (inRole?.length) found[role] = distinct(inRole);
  }
  return found;
}

/**
 * The roles in which a choice departs from the proposal, with their keys. Any other role keeps all of its usual
 * fields, also those that only later records have. Leaving a role out turns it off if `offWhenAbsent` has it.
 */
export function findRoleOverrides(
  choice: ColumnChoice,
  proposal: FieldsByRole,
  offWhenAbsent: ColumnRole[],
): KeysByRole {
  const overrides: KeysByRole = {};
  for (const role of COLUMN_ROLES) {
    const chosen = choice[role];
    if (chosen === undefined && !offWhenAbsent.includes(role)) continue;
    const keys = listChosenFields(chosen).map(toFieldKey);
    const proposed = (proposal[role] ?? []).map(toFieldKey);
    // One name agrees with a proposal that starts with it. Only a list can rule out the fallbacks.
    if (keys.join() !== proposed.slice(0, Array.isArray(chosen) ? undefined : 1).join()) overrides[role] = keys;
  }
  return overrides;
}

/** A field that the analyst gave a role has no other. */
export function applyRoleOverrides<K extends KeysByRole>(keys: K, overrides: KeysByRole): K {
  const taken = Object.values(overrides).flat();
  const kept = COLUMN_ROLES.flatMap((role) => {
    const free = overrides[role] ?? keys[role]?.filter((key) => !taken.includes(key));
    return free ? [[role, free] as const] : [];
  });
  return { ...keys, ...Object.fromEntries(kept) };
}

/** Says so if the choice names a field that the file lacks. */
export function describeMissingColumn(choice: ColumnChoice, fields: string[]): string | undefined {
  const present = new Set(fields.map(toFieldKey));
  const absent = Object.values(choice)
    .map(listChosenFields)
    .find((inRole) => inRole.length && !inRole.some((field) => present.has(toFieldKey(field))));
  return absent && `it has no column ${quoteText(absent[0])}`;
}

/** Files without a header all have the same one, so an earlier answer holds only if the values still agree with it. */
export function fitsSavedAnswer({ unnamed, fields, sample }: FileLayout, { columns = {} }: SavedAnswer): boolean {
  if (!unnamed) return true;
  const profiles = profileColumns(fields, sample).filter(({ filled }) => filled);
  const listColumnsInRoles = (...roles: ColumnRole[]): ColumnProfile[] =>
    profiles.filter(({ field }) => roles.some((role) => listChosenFields(columns[role]).includes(field)));
  return (
    listColumnsInRoles('time', 'date').every((column) =>
      column.mostly((value) => isInstant(value) || isTimeOfDay(value)),
    ) &&
    listColumnsInRoles('source', 'target', 'host', 'address').every((column) =>
      column.mostly((value) => isAddress(value) || isHostName(value)),
    ) &&
    !listColumnsInRoles('signature').some((column) => column.mostly((value) => isAddress(value) || isInstant(value)))
  );
}

const ROLE_NAMES = { ...ALERT_ROLE_NAMES, ...INVENTORY_ROLE_NAMES };
const MAX_NAMED = 12;

/** What inference assumed, as sentences. */
export function describeRoleAssignment({ guessed, spareAddresses }: RoleAssignment<ColumnRole>): string[] {
  const taken = [...groupBy(guessed, ([role]) => role)].map(([role, choices], i) => {
    const fields = choices
      .map(([, field]) => quoteText(field))
      .join(MULTI_FIELD_ROLES.includes(role) ? ' with ' : ' or ');
    return `${fields} ${i ? '' : 'is taken '}for the ${ROLE_NAMES[role]}`;
  });
  const spare = formatList(spareAddresses.map(quoteText), MAX_NAMED);
  return [
    ...(taken.length ? [`${formatList(taken, MAX_NAMED)}.`] : []),
    ...(spare ? [`The addresses in ${spare} are not used.`] : []),
  ];
}
