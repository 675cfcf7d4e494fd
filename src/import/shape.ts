import { toFieldKey } from '../model/field-names';
import type { FileLayout } from './layouts/layout';

/** What a file, or one record, is recognised by. */
export interface RecordShape {
  /** The id of its layout. */
  syntax: string;
  fields: string[];
  /** It shows all of these space-separated fields. Of `a|b`, one will do. */
  has: (fields: string) => boolean;
  /** Some record has such a value in one of these space-separated fields. */
  hasValue: (fields: string, pattern: RegExp) => boolean;
}

export function createRecordShape({ id, fields, sample }: Pick<FileLayout, 'id' | 'fields' | 'sample'>): RecordShape {
  const fieldByKey = new Map(fields.toReversed().map((field) => [toFieldKey(field), field]));
  const split = (list: string): string[] => list.trim().split(/\s+/);
  return {
    syntax: id,
    fields,
    has: (list) => split(list).every((choices) => choices.split('|').some((name) => fieldByKey.has(toFieldKey(name)))),
    hasValue: (list, pattern) =>
      split(list)
        .flatMap((name) => fieldByKey.get(toFieldKey(name)) ?? [])
        .some((field) => sample.some((record) => pattern.test(record.get(field)?.normalize('NFKC') ?? ''))),
  };
}

/** Recognises a format by any one of these lists of fields. */
export const matchAnyFields =
  (...lists: string[]) =>
  ({ has }: RecordShape): boolean =>
    lists.some(has);
