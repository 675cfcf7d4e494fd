import { toFieldKey } from '../model/field-names';
import type { FileLayout } from './layouts/layout';

/** What a file, or one record, is recognised by. */
export interface RecordShape {
  /** The id of its layout. */
  syntax: string;
  fields: string[];
  sample: FileLayout['sample'];
  /** It shows all of these space-separated fields. Of `a|b`, one will do. */
  has: (fields: string) => boolean;
  /** Some record has such a value in one of these space-separated fields. */
  hasValue: (fields: string, pattern: RegExp) => boolean;
  /** The records name their sender, and each names this one. In another table, `vendor` may be a device's maker. */
  isFrom: (field: 'vendor' | 'product', pattern: RegExp) => boolean;
}

export function createRecordShape({ id, fields, sample }: Pick<FileLayout, 'id' | 'fields' | 'sample'>): RecordShape {
  const fieldByKey = new Map(fields.toReversed().map((field) => [toFieldKey(field), field]));
  const split = (list: string): string[] => list.trim().split(/\s+/);
  function matches(record: Map<string, string>, name: string, pattern: RegExp): boolean {
    const field = fieldByKey.get(toFieldKey(name));
    return field !== undefined && pattern.test(record.get(field)?.normalize('NFKC') ?? '');
  }
  // Splunk keeps the header of a line of CEF as fields.
  const namesSender = sample.length > 0 && (['cef', 'leef'].includes(id) || fields.includes('_time'));
  return {
    syntax: id,
    fields,
    sample,
    has: (list) => split(list).every((choices) => choices.split('|').some((name) => fieldByKey.has(toFieldKey(name)))),
    hasValue: (list, pattern) => split(list).some((name) => sample.some((record) => matches(record, name, pattern))),
    isFrom: (name, pattern) => namesSender && sample.every((record) => matches(record, name, pattern)),
  };
}

/** Recognises a format by any one of these lists of fields. */
export const matchAnyFields =
  (...lists: string[]) =>
  ({ has }: RecordShape): boolean =>
    lists.some(has);
