// The analyst's choice of columns, laid over what the readers propose.
import { keyOf } from '../model/names';
import {
  COLUMN_ROLES,
  FACT_NAMES,
  GATHERED_ROLES,
  ROLE_NAMES,
  type ColumnChoice,
  type ColumnRole,
  type FieldsByRole,
  type SavedAnswer,
} from '../model/source';
import { listed, quoted } from '../model/words';
import { groupBy } from '../table/groups';
import type { Judgement } from './judge';
import type { Layout } from './layouts/layout';
import { isAddress, isHostName, isInstant, isTimeOfDay, profileColumns, type Column } from './profile';

type KeysByRole = Partial<Record<ColumnRole, string[]>>;

export const chosenFields = (chosen: string | string[] = []): string[] => [chosen].flat().filter(Boolean);

/** The fields of a file that have these keys, in the order of the keys. */
export function fieldsWithKeys(fields: string[], keys: KeysByRole): FieldsByRole {
  const fieldOf = new Map(fields.toReversed().map((field) => [keyOf(field), field]));
  const found = COLUMN_ROLES.map(
    (role) => [role, [...new Set(keys[role])].flatMap((key) => fieldOf.get(key) ?? [])] as const,
  );
  return Object.fromEntries(found.filter(([, inRole]) => inRole.length));
}

/**
 * The roles in which a choice departs from the proposal, with their keys. Any other role keeps all of its usual
 * fields, also those that only later records have. Leaving a role out turns it off if `offWhenAbsent` has it.
 */
export function departures(choice: ColumnChoice, proposal: FieldsByRole, offWhenAbsent: ColumnRole[]): KeysByRole {
  const changed: KeysByRole = {};
  for (const role of COLUMN_ROLES) {
    const chosen = choice[role];
    if (chosen === undefined && !offWhenAbsent.includes(role)) continue;
    const keys = chosenFields(chosen).map(keyOf);
    const proposed = (proposal[role] ?? []).map(keyOf);
    // One name agrees with a proposal that starts with it. Only a list can rule out the fallbacks.
    if (keys.join() !== proposed.slice(0, Array.isArray(chosen) ? undefined : 1).join()) changed[role] = keys;
  }
  return changed;
}

/** A field that the analyst gave a role has no other. */
export function withDepartures<K extends KeysByRole>(keys: K, changed: KeysByRole): K {
  const taken = Object.values(changed).flat();
  const kept = COLUMN_ROLES.flatMap((role) => {
    const free = changed[role] ?? keys[role]?.filter((key) => !taken.includes(key));
    return free ? [[role, free] as const] : [];
  });
  return { ...keys, ...Object.fromEntries(kept) };
}

/** Says so if the choice names a field that the file lacks. */
export function findAbsent(choice: ColumnChoice, fields: string[]): string | undefined {
  const present = new Set(fields.map(keyOf));
  const absent = Object.values(choice)
    .map(chosenFields)
    .find((inRole) => inRole.length && !inRole.some((field) => present.has(keyOf(field))));
  return absent && `it has no column ${quoted(absent[0])}`;
}

/** Files without a header all have the same one, so an earlier answer holds only if the values still agree with it. */
export function fitsAnswer({ unnamed, fields, sample }: Layout, { columns = {} }: SavedAnswer): boolean {
  if (!unnamed) return true;
  const profiles = profileColumns(fields, sample).filter(({ filled }) => filled);
  const inRoles = (...roles: ColumnRole[]): Column[] =>
    profiles.filter(({ field }) => roles.some((role) => chosenFields(columns[role]).includes(field)));
  return (
    inRoles('time', 'date').every((column) => column.mostly((value) => isInstant(value) || isTimeOfDay(value))) &&
    inRoles('source', 'target', 'host', 'address').every((column) =>
      column.mostly((value) => isAddress(value) || isHostName(value)),
    ) &&
    !inRoles('signature').some((column) => column.mostly((value) => isAddress(value) || isInstant(value)))
  );
}

const NAMES = { ...ROLE_NAMES, ...FACT_NAMES };
const MOST_NAMED = 12;

/** What a judgement assumed, as sentences. */
export function describeJudgement({ loose, spareAddresses }: Judgement<ColumnRole>): string[] {
  const taken = [...groupBy(loose, ([role]) => role)].map(([role, choices], i) => {
    const fields = choices.map(([, field]) => quoted(field)).join(GATHERED_ROLES.includes(role) ? ' with ' : ' or ');
    return `${fields} ${i ? '' : 'is taken '}for the ${NAMES[role]}`;
  });
  const spare = listed(spareAddresses.map(quoted), MOST_NAMED);
  return [
    ...(taken.length ? [`${listed(taken, MOST_NAMED)}.`] : []),
    ...(spare ? [`The addresses in ${spare} are not used.`] : []),
  ];
}
