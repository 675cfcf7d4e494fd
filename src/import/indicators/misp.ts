// MISP's events, and the answers of its search: https://datatracker.ietf.org/doc/draft-dulaunoy-misp-core-format/
import { isFields, type RecordFields } from '../fields';
import type { RecordOutcome } from '../layouts/layout';
import type { IndicatorListBuilder } from './builder';
import type { IndicatorListFormat } from './format';
import { findBareDepth, findListDepth, holdsJson, scanJsonRecords, toStringOrEmpty } from './json-records';

const isFlagOn = (flag: unknown): boolean => flag === true || flag === 1 || flag === '1';
export const isFlagOff = (flag: unknown): boolean => /^(?:false|0|no)$/i.test(String(flag));

/** MISP's own exports for sensors leave out such attributes too. They are context, such as a victim's address. */
export const NOT_FOR_DETECTION = 'not meant for detection (“to_ids” is off)';

function readAttribute({ type, value, deleted, to_ids }: RecordFields, builder: IndicatorListBuilder): RecordOutcome {
  if (isFlagOn(deleted)) return builder.skip('deleted');
  if (isFlagOff(to_ids)) return builder.skip(NOT_FOR_DETECTION);
  return builder.addTyped(toStringOrEmpty(type), toStringOrEmpty(value));
}

/** An event's lists hold attributes, objects that have attributes, and tags and the like, which are no records. */
function listAttributes(item: RecordFields): RecordFields[] {
  if (!Array.isArray(item.Attribute)) return 'type' in item && 'value' in item ? [item] : [];
  return item.Attribute.filter(isFields).map((attribute) =>
    isFlagOn(item.deleted) ? { ...attribute, deleted: true } : attribute,
  );
}

export const detectMispList: IndicatorListFormat = (head) => {
  const { text } = head;
  if (!holdsJson(head) || !/"(?:Attribute|Object)"\s*:\s*\[/.test(text)) return undefined;
  const depth = findListDepth(text, ['Attribute', 'Object']);
  // An alert that was enriched from MISP holds attributes too, but under a key of its own.
  const isWrapped = /^[\s[]*\{\s*"(?:Event|response)"/.test(text.slice(text.search(/[[{]/)));
  const isBare = depth === findBareDepth(text) + 2 && /"(?:to_ids|info)"/.test(text);
  if (depth === undefined || !(isWrapped || isBare)) return undefined;
  return {
    format: 'misp',
    isList: 'yes',
    read(builder, afterChunk) {
      function visit(item: RecordFields, line: number): void {
        for (const attribute of listAttributes(item)) builder.tally.note(readAttribute(attribute, builder), line);
      }
      return scanJsonRecords(head, depth, builder.tally, visit, afterChunk);
    },
  };
};
