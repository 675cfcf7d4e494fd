// STIX 2.0 and 2.1: https://docs.oasis-open.org/cti/stix/v2.1/os/stix-v2.1-os.html, sections 4.7 and 9.
import { quoteText } from '../../model/format';
import { isFields, type RecordFields } from '../fields';
import { RecordTally, type RecordOutcome } from '../layouts/layout';
import { parseExpiry, type IndicatorListBuilder } from './builder';
import type { IndicatorListFormat } from './format';
import {
  findBareDepth,
  findListDepth,
  holdsJson,
  sampleJsonRecords,
  scanJsonRecords,
  toStringOrEmpty,
} from './json-records';
import { parseIndicator } from './parse';

const STRING = String.raw`'(?:[^'\\]|\\.)*'`;
/** Strings come first, so that nothing inside one is taken for a comparison. */
const COMPARISON = new RegExp(
  String.raw`${STRING}|(?<![\w-])([\w-]+:(?:[\w.*[\]-]|'[\w-]+')+)\s*(?:=|IN\b|ISSUBSET\b)\s*(${STRING}|\((?:\s*${STRING}\s*,?)+\s*\))`,
  'g',
);
const STRINGS = new RegExp(STRING, 'g');
const MATCHED_PATH =
  /^(?:(?:ipv[46]-addr|domain-name|hostname|url|email-addr):value|[\w-]+:(?:\S+\.)?(?:(?:src|dst|from|sender)_ref|resolves_to_refs\[.+\])\.value|(?:file|artifact|process):(?:\S+\.)?hashes\..+)$/;
const OBSERVABLES = ['ipv4-addr', 'ipv6-addr', 'domain-name', 'hostname', 'url', 'email-addr', 'file'];
/** Beside one of these, a bare observable may be the victim's. */
const CONTEXT_OBJECT_TYPE = /^(?:indicator|observed-data|infrastructure|sighting|incident|attack-(?!pattern).+)$/;

const isStixObject = ({ type, id }: RecordFields): boolean =>
  toStringOrEmpty(id).startsWith(`${toStringOrEmpty(type)}--`);

/** The values that a pattern looks for. A negated comparison does not fit, and so gives none. */
function listValues(pattern: string): string[] {
  return [...pattern.matchAll(COMPARISON)]
    .filter(([, path]) => path && MATCHED_PATH.test(path))
    .flatMap(([, , values]) => values.match(STRINGS) ?? [])
    .map((text) => text.slice(1, -1).replace(/\\(.)/g, '$1'));
}

const parseAll = (values: string[]) => values.flatMap((value) => parseIndicator(value) ?? []);

function readIndicator(object: RecordFields, builder: IndicatorListBuilder): RecordOutcome {
  const language = toStringOrEmpty(object.pattern_type) || 'stix';
  if (object.revoked === true) return builder.skip('revoked');
  if (language !== 'stix') return builder.skip(`written in ${quoteText(language)}`);
  if (String(object.indicator_types) === 'benign') return builder.skip('marked as benign');
  const pattern = toStringOrEmpty(object.pattern);
  const values = listValues(pattern);
  if (!values.length) return `the pattern ${quoteText(pattern)} names no address, range, domain, URL, hash or mailbox`;
  if (/\b(?:AND|FOLLOWEDBY)\b/.test(pattern.replace(STRINGS, '')))
    builder.note('Where a pattern joins several conditions, each of its values matches by itself.');
  return builder.add(parseAll(values), values[0], parseExpiry(object.valid_until));
}

function readObservable({ value, hashes }: RecordFields, builder: IndicatorListBuilder): RecordOutcome {
  const values = isFields(hashes) ? Object.values(hashes).map(toStringOrEmpty) : [toStringOrEmpty(value)];
  return values.some(Boolean) ? builder.add(parseAll(values), values[0]) : builder.skip('without a value or a hash');
}

export const detectStixList: IndicatorListFormat = (head) => {
  if (!holdsJson(head) || !/"(?:bundle|indicator)"|"spec_version"/.test(head.text)) return undefined;
  const bare = findBareDepth(head.text);
  const depth = findListDepth(head.text, ['objects']) ?? bare;
  const isBundle = /^\s*\{[^{[]*"type"\s*:\s*"bundle"/m.test(head.text.slice(0, 1000));
  const isObject = (record: RecordFields): boolean =>
    isStixObject(record) || (record.type === 'indicator' && 'pattern' in record);
  if (!isBundle && !sampleJsonRecords(head, depth).some(isObject)) return undefined;

  return {
    format: 'stix',
    isList: 'yes',
    async read(builder, afterChunk) {
      let takesObservables = !/"type"\s*:\s*"indicator"/.test(head.text);
      const survey = ({ type }: RecordFields): void => {
        if (CONTEXT_OBJECT_TYPE.test(toStringOrEmpty(type))) takesObservables = false;
      };
      if (takesObservables) await scanJsonRecords(head, depth, new RecordTally(), survey, afterChunk);

      function readObject(object: RecordFields): RecordOutcome {
        const type = toStringOrEmpty(object.type);
        if (type === 'indicator' || 'pattern' in object) return readIndicator(object, builder);
        if (takesObservables && OBSERVABLES.includes(type)) return readObservable(object, builder);
        return builder.skip(`of the type ${quoteText(type)}`);
      }
      const { tally } = builder;
      await scanJsonRecords(head, depth, tally, (object, line) => tally.note(readObject(object), line), afterChunk);
    },
  };
};
