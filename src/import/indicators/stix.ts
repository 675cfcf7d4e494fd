// STIX 2.0 and 2.1: https://docs.oasis-open.org/cti/stix/v2.1/os/stix-v2.1-os.html, sections 4.7 and 9.
import { quoted } from '../../model/words';
import { isFields, type Fields } from '../fields';
import { Tally, type Outcome } from '../layouts/layout';
import { parseExpiry, type ListBuilder } from './builder';
import type { ListFormat } from './format';
import { findBareDepth, findListDepth, holdsJson, sampleRecords, scanRecords, textIn } from './json-records';
import { parseIndicator } from './spelling';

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
const TELLS_OF_MORE = /^(?:indicator|observed-data|infrastructure|sighting|incident|attack-(?!pattern).+)$/;

const isStixObject = ({ type, id }: Fields): boolean => textIn(id).startsWith(`${textIn(type)}--`);

/** The values that a pattern looks for. A negated comparison does not fit, and so gives none. */
function listValues(pattern: string): string[] {
  return [...pattern.matchAll(COMPARISON)]
    .filter(([, path]) => path && MATCHED_PATH.test(path))
    .flatMap(([, , values]) => values.match(STRINGS) ?? [])
    .map((text) => text.slice(1, -1).replace(/\\(.)/g, '$1'));
}

const parseAll = (values: string[]) => values.flatMap((value) => parseIndicator(value) ?? []);

function readIndicator(object: Fields, builder: ListBuilder): Outcome {
  const language = textIn(object.pattern_type) || 'stix';
  if (object.revoked === true) return builder.skip('revoked');
  if (language !== 'stix') return builder.skip(`written in ${quoted(language)}`);
  if (String(object.indicator_types) === 'benign') return builder.skip('marked as benign');
  const pattern = textIn(object.pattern);
  const values = listValues(pattern);
  if (!values.length) return `the pattern ${quoted(pattern)} names no address, range, domain, URL, hash or mailbox`;
  if (/\b(?:AND|FOLLOWEDBY)\b/.test(pattern.replace(STRINGS, '')))
    builder.note('Where a pattern joins several conditions, each of its values matches by itself.');
  return builder.add(parseAll(values), values[0], parseExpiry(object.valid_until));
}

function readObservable({ value, hashes }: Fields, builder: ListBuilder): Outcome {
  const values = isFields(hashes) ? Object.values(hashes).map(textIn) : [textIn(value)];
  return values.some(Boolean) ? builder.add(parseAll(values), values[0]) : builder.skip('without a value or a hash');
}

export const stixList: ListFormat = (head) => {
  if (!holdsJson(head) || !/"(?:bundle|indicator)"|"spec_version"/.test(head.text)) return undefined;
  const bare = findBareDepth(head.text);
  const depth = findListDepth(head.text, ['objects']) ?? bare;
  const isBundle = /^\s*\{[^{[]*"type"\s*:\s*"bundle"/m.test(head.text.slice(0, 1000));
  const isObject = (record: Fields): boolean =>
    isStixObject(record) || (record.type === 'indicator' && 'pattern' in record);
  if (!isBundle && !sampleRecords(head, depth).some(isObject)) return undefined;

  return {
    format: 'stix',
    isList: 'yes',
    async read(builder, afterChunk) {
      let takesObservables = !/"type"\s*:\s*"indicator"/.test(head.text);
      const survey = ({ type }: Fields): void => void (takesObservables &&= !TELLS_OF_MORE.test(textIn(type)));
      if (takesObservables) await scanRecords(head, depth, new Tally(), survey, afterChunk);

      function readObject(object: Fields): Outcome {
        const type = textIn(object.type);
        if (type === 'indicator' || 'pattern' in object) return readIndicator(object, builder);
        if (takesObservables && OBSERVABLES.includes(type)) return readObservable(object, builder);
        return builder.skip(`of the type ${quoted(type)}`);
      }
      const { tally } = builder;
      await scanRecords(head, depth, tally, (object, line) => tally.note(readObject(object), line), afterChunk);
    },
  };
};
