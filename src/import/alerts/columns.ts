import { parseIdentifier } from '../../model/address';
import { ENTITY_TYPES } from '../../model/entity';
import { keyOf } from '../../model/names';
import { ROLES, type ColumnChoice, type Role } from '../../model/source';
import { quoted } from '../../model/words';
import { best } from '../../table/order';
import type { Layout } from '../layouts/layout';
import { readSpelling } from '../time/spellings';
import type { AlertFormat } from './format';
import { LOOSE_KEYS, PLAIN_KEYS, type RoleKeys } from './names';

export type Keys = Required<RoleKeys>;

export const END_ROLES: Role[] = ['source', 'sourceName', 'target', 'targetName', 'host', 'hostName'];
/** A choice that leaves these roles out does not turn them off: only an empty name does. */
const DETAIL_ROLES: Role[] = ['sourcePort', ...ENTITY_TYPES];

/** The keys to read for each role: the analyst's choice, else the format's own names, else the usual ones. */
export function keysFor(layout: Layout, format?: AlertFormat, choice?: ColumnChoice): Keys {
  const present = new Set(layout.fields.map(keyOf));
  const shown = (keys: string[] = []): string[] => keys.filter((key) => present.has(key));
  const usual = (role: Role): string[] => {
    const plain = PLAIN_KEYS[role];
    // A sparse MAC or name column must not hide the `source` column beside it.
    const hidden = shown(plain).some((key) => !key.includes('mac'));
    return hidden ? plain : [...shown(LOOSE_KEYS[role]).slice(0, 1), ...plain];
  };
  const taken = Object.values(choice ?? {}).map(keyOf);
  function keysOf(role: Role): string[] {
    const field = choice?.[role];
    if (field) return [keyOf(field)];
    if (choice && (field === '' || !DETAIL_ROLES.includes(role))) return [];
    return (format?.keys?.[role] ?? usual(role)).filter((key) => !taken.includes(key));
  }
  const keys = ROLES.map((role) => [role, keysOf(role)]);
  return Object.fromEntries(keys) as Keys;
}

/** The best field of the file for each role. */
export function columnsOf(layout: Layout, keys: Keys): ColumnChoice {
  const fieldOf = new Map(layout.fields.toReversed().map((field) => [keyOf(field), field]));
  const found = ROLES.map((role) => [role, keys[role].map((key) => fieldOf.get(key)).find(Boolean)]);
  return Object.fromEntries(found.filter(([, field]) => field)) as ColumnChoice;
}

/** Why these columns cannot be trusted, if they cannot. */
export function doubtAbout(layout: Layout, columns: ColumnChoice, chosen: boolean): string | undefined {
  if (layout.unnamed && !chosen) return 'it has no header, so its columns are not known';
  if (!columns.time && !columns.date) return 'no column is known to hold the time';
  if (!columns.signature) return 'no column is known to hold the signature';
  if (!END_ROLES.some((role) => columns[role]) && !columns.account && !columns.mailbox)
    return 'no column is known to hold a source, a target, a host or an account';
  const sides = [columns.source ?? columns.sourceName, columns.target ?? columns.targetName].filter(Boolean);
  const spare = !chosen && sides.length === 1 && unused(layout, columns).find((field) => holds(layout, field, isIp));
  return spare ? `${quoted(spare)} holds addresses, and may be the alerts’ other end` : undefined;
}

/** Fills the gaps by what the columns hold, as a proposal for the analyst. Nothing is read by a guess alone. */
export function guessColumns(layout: Layout, known: ColumnChoice): ColumnChoice {
  const columns = { ...known };
  const first = (test: (value: string) => boolean) =>
    unused(layout, columns).find((field) => holds(layout, field, test));
  const letters = (field: string): number =>
    layout.sample.reduce((sum, record) => sum + (record.get(field)?.match(/\p{L}/gu)?.length ?? 0), 0);
  if (!columns.date) columns.time ??= first((value) => readSpelling(value) !== undefined);
  columns.source ??= first(isIp);
  columns.target ??= first(isIp);
  columns.signature ??= best(unused(layout, columns), letters);
  return columns;
}

const isIp = (value: string): boolean => /\d\.\d|::/.test(value) && parseIdentifier(value)?.kind === 'address';

function unused(layout: Layout, columns: ColumnChoice): string[] {
  const used = new Set(Object.values(columns));
  return layout.fields.filter((field) => !used.has(field));
}

function holds({ sample }: Layout, field: string, test: (value: string) => boolean): boolean {
  const values = sample.flatMap((record) => record.get(field) || []);
  return values.filter(test).length > values.length / 2;
}
