// The mapping dialog's edits to the roles of a file's fields.
import { MULTI_FIELD_ROLES, type ColumnChoice, type ColumnRole, type FieldsByRole } from '../../model/source';

/** Gives a field a role, or none. Giving it back the one that was proposed undoes every trace of the edit. */
export function assignRole(
  roles: FieldsByRole,
  proposal: FieldsByRole,
  field: string,
  role?: ColumnRole,
): FieldsByRole {
  const next: FieldsByRole = {};
  for (const [other, fields] of Object.entries(roles))
    next[other as ColumnRole] = fields.filter((one) => one !== field);
  if (!role) return next;
  // It was a fallback in this role, and now comes first.
  if (roles[role]?.includes(field)) return { ...next, [role]: [field, ...(next[role] ?? [])] };
  if (!proposal[role]?.includes(field)) {
    return { ...next, [role]: MULTI_FIELD_ROLES.includes(role) ? [...(next[role] ?? []), field] : [field] };
  }
  for (const [other, proposed] of Object.entries(proposal) as [ColumnRole, string[]][]) {
    const now = next[other] ?? [];
    const added = now.filter((one) => !proposed.includes(one));
    if (!proposed.includes(field) || (other !== role && added.length)) continue;
    const kept = proposed.filter((one) => one === field || now.includes(one));
    next[other] = MULTI_FIELD_ROLES.includes(other) ? [...kept, ...added] : kept;
  }
  return next;
}

export const areSameRoles = (offered: ColumnRole[], one: FieldsByRole, other: FieldsByRole): boolean =>
  offered.every((role) => JSON.stringify(one[role] ?? []) === JSON.stringify(other[role] ?? []));

/** The shortest choice that gives exactly these roles. */
export function toColumnChoice(offered: ColumnRole[], roles: FieldsByRole, proposal: FieldsByRole): ColumnChoice {
  const choice: ColumnChoice = {};
  for (const role of offered) {
    const fields = roles[role] ?? [];
    const proposed = proposal[role] ?? [];
    if (fields.length > 1 || (fields.length && proposed.length > 1)) choice[role] = fields;
    else if (fields.length || proposed.length) choice[role] = fields.at(0) ?? '';
  }
  return choice;
}
