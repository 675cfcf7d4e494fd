import { keyOf } from '../model/names';
import type { Layout } from './layouts/layout';

/** What a file, or one record, is recognised by. */
export interface Shape {
  /** The id of its layout. */
  syntax: string;
  fields: string[];
  /** It shows all of these space-separated fields. Of `a|b`, one will do. */
  has: (fields: string) => boolean;
  /** Some record has such a value in one of these space-separated fields. */
  says: (fields: string, pattern: RegExp) => boolean;
}

export function shapeOf({ id, fields, sample }: Pick<Layout, 'id' | 'fields' | 'sample'>): Shape {
  const fieldOf = new Map(fields.toReversed().map((field) => [keyOf(field), field]));
  const split = (list: string): string[] => list.trim().split(/\s+/);
  return {
    syntax: id,
    fields,
    has: (list) => split(list).every((choices) => choices.split('|').some((name) => fieldOf.has(keyOf(name)))),
    says: (list, pattern) =>
      split(list)
        .flatMap((name) => fieldOf.get(keyOf(name)) ?? [])
        .some((field) => sample.some((record) => pattern.test(record.get(field) ?? ''))),
  };
}

/** Recognises a format by any one of these lists of fields. */
export const showing =
  (...lists: string[]) =>
  ({ has }: Shape): boolean =>
    lists.some(has);
