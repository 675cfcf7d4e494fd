import { memoizeByText } from '../table/groups';

/** Recognising a file asks for the key of each field, and of each format's, many times over. */
const MAX_REMEMBERED_KEYS = 5000;

// What Elasticsearch, Splunk and Azure wrap around an event.
const WRAPPER = /^(?:_source|result|properties|fields)(?:\.|$)/;

/** A field's name without a SIEM's wrapper, or a unit in brackets. */
export const unwrapFieldName = (name: string): string =>
  name.replace(WRAPPER, '').replace(/\.keyword$|[([][^()[\]]*[)\]]$/, '');

/** A field's name without case, accents, punctuation, wrappers or units, so that `Src IP` and `src_ip` are one. */
export const toFieldKey = memoizeByText(
  (name) =>
    unwrapFieldName(name)
      .normalize('NFD')
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]/gu, ''),
  MAX_REMEMBERED_KEYS,
);

/** A column by its name, or else by the same name in another case or spelling. */
export const findFieldByName = (fields: string[], name: string): string | undefined =>
  fields.find((field) => field === name) ?? fields.find((field) => toFieldKey(field) === toFieldKey(name));
