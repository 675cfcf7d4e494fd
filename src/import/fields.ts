import { toFieldKey } from '../model/field-names';

/** A record as a parser gives it: flat or nested. */
export type RecordFields = Record<string, unknown>;

export const isFields = (value: unknown): value is RecordFields => typeof value === 'object' && value !== null;

/** The objects in a value that is one, or a list of them, or a list of such lists. */
export const listObjects = (value: unknown): RecordFields[] => [value].flat(2).filter(isFields);

/** Field names as one line of text, for the tables of usual names. */
export const toKeys = (list: string): string[] => list.trim().split(/\s+/).map(toFieldKey);

/** Each of these names below each of these paths, where `.` is the record itself. */
export const toNestedKeys = (paths: string, list: string): string[] =>
  toKeys(list).flatMap((key) => toKeys(paths).map((path) => path + key));

/** Gives the value of the first of these keys that has one. */
export type ValueFinder = (keys: string[]) => unknown;

/** Looks a record's own fields up by their keys, however a spreadsheet has spelled them. */
export function createValueFinder(record: RecordFields): ValueFinder {
  const values = new Map(Object.entries(record).map(([field, value]) => [toFieldKey(field), value]));
  return (keys) => keys.map((key) => values.get(key)).find((value) => (value ?? '') !== '');
}

/** Every value of a record under its dotted path. The items of a list are joined. */
export function flattenRecord(record: RecordFields): Map<string, string> {
  const flat = new Map<string, string>();
  const keys = Object.keys(record);
  if (!Array.isArray(record) && keys.every((key) => typeof record[key] === 'string')) {
    for (const key of keys) flat.set(key, record[key] as string);
    return flat;
  }
  // A stack, not recursion: the depth is the file's choice.
  const pending: [string, unknown][] = [['', record]];
  for (let next; (next = pending.pop());) {
    const [path, value] = next;
    if (isFields(value)) {
      const inList = Array.isArray(value);
      const prefix = path && `${path}.`;
      for (const [key, item] of Object.entries(value).reverse()) {
        pending.push([inList ? path : prefix + key, item]);
      }
    } else if (isScalar(value)) {
      flat.set(path, flat.has(path) ? `${flat.get(path)}, ${value}` : String(value));
    }
  }
  return flat;
}

const isScalar = (value: unknown): value is string | number | boolean =>
  typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean';

/** The items of a cell that lists several: `a;b`, `a, b`, `['a', 'b']`. */
export const splitListCell = (text: string): string[] =>
  text
    .replace(/^\[(.*)\]$/s, '$1')
    .split(/[;,|¦\n]/)
    .map((item) => item.trim().replace(/^['"]|['"]$/g, ''))
    .filter(Boolean);

/** JSON's value, or nothing if the text is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
