// A list with named columns, in CSV or JSON. Alerts and inventories have addresses too, so the other columns decide.
import type { Indicator } from '../../model/indicators';
import { toFieldKey } from '../../model/field-names';
import { formatList, quoteText } from '../../model/format';
import { memoizeByText } from '../../table/groups';
import { flattenRecord, toKeys } from '../fields';
import { findAlertFormat } from '../formats';
import type { FileHead, FileLayout, RecordOutcome } from '../layouts/layout';
import { createRecordShape } from '../shape';
import { parseExpiry, type IndicatorListBuilder } from './builder';
import type { IndicatorListFormat, IndicatorListReader } from './format';
import { isFlagOff, NOT_FOR_DETECTION } from './misp';
import {
  findIndicators,
  isDefanged,
  isInternalIndicator,
  isMatchedType,
  looksLikeDevice,
  parseIndicator,
  stripComment,
} from './parse';

/** Only a list has such a column, or an alert about a match. */
const INDICATOR = /^(?:threat)?(?:indicators?|iocs?|observables?)(?:value)?$/;
const VALUE = /^(?:(?:attribute)?value|artifact|data|entry)$/;
const ONE_KIND =
  /^(?:(?:bad|malicious|c2|network(?:source|destination)?|dst)?(?:ips?|ipv[46]|ipaddr(?:ess(?:es)?)?)|address|cidr|(?:ip)?range|network|subnet|domains?(?:name)?|fqdn|urls?|(?:file)?(?:hash(?:es|value)?|md5|sha\d+)(?:hash)?)$/;
const TYPE = /^(?:indicator|ioc|observable|attribute|entity|data)?(?:type|kind)$/;
const LIST_FIELD =
  /threat|malware|confidence|tlp|^(?:first|date)(?:seen|added)|feed|campaign|actor|reporter|abuse|^source$|reason|reference|blocklist|^sblid$/;
const ALERT_FIELD =
  /^(?:(?:alert|rule|event|detection)(?:name|title|type|id)?|signatureid|(?:src|dst|dest|destination|target|client|victim)(?:ip|addr|address|host|name)?|source(?:ip|address|host)|user(?:name)?|account)$/;
const DEVICE_FIELD =
  /^(?:(?:host|computer|device|asset|machine|endpoint|agent)(?:name|type|id)?|mac(?:address)?|os|operatingsystem|zone|vlan|role|vendor|purdue(?:level)?|level|criticality|site|location|owner|(?:open)?ports)$/;
const EVENT_TIME = /^(?:time|timestamp|ts|datetime|eventtime|timegenerated)$/;
const LIST_TIME = /seen|added|expir|valid|online|publish/;
/** What either a list or something else may say about a row. */
const NEUTRAL =
  /^(?:id|uuid|date|(?:last)?(?:created|modified|updated|reported)(?:at|on)?|descr?(?:iption)?|comments?|notes?|title|tags?|category|severity|score|status|action|(?:url)?link|country|asn|file(?:name|type).*|mimetype|ssdeep|tlsh|imphash)$/;
const RANGE_START = /^(?:ip|range)?(?:start|first|from)(?:ip|address)?$/;
const RANGE_END = /^(?:ip|range)?(?:end|last|to)(?:ip|address)?$/;
const EXPIRY = toKeys('valid_until expiration expiration_time expiration_date expiration_date_time expires expiry');

interface IndicatorColumn {
  field: string;
  key: string;
  values: string[];
  /** One for each value that is an indicator and nothing else. */
  indicators: Indicator[];
}

/** The files of one site share most of their values. */
const parseFirstIndicator = memoizeByText((value) => parseIndicator(value.split(/[|,;] ?/)[0]), 5000);

function profileIndicatorColumns({ fields, sample }: FileLayout): IndicatorColumn[] {
  return fields.map((field) => {
    const values = sample
      .slice(0, 50)
      .map((record) => record.get(field) ?? '')
      .filter(Boolean);
    const indicators = values.map(parseFirstIndicator).filter((indicator) => indicator !== undefined);
    return { field, key: toFieldKey(field), values, indicators };
  });
}

const isMajority = (part: unknown[], whole: unknown[]): boolean => 2 * part.length > whole.length;
const holdsIndicators = ({ indicators, values }: IndicatorColumn): boolean => isMajority(indicators, values);
const holdsInternal = ({ indicators, values }: IndicatorColumn): boolean =>
  isMajority(indicators.filter(isInternalIndicator), values);
const holdsAddresses = ({ indicators }: IndicatorColumn): boolean =>
  indicators.some(({ type }) => type === 'address' || type === 'range');
const holdsEventTimes = ({ key, values }: IndicatorColumn): boolean =>
  EVENT_TIME.test(key) || (!LIST_TIME.test(key) && values.some((value) => /^\S*\d[T ]\d\d?:\d\d/.test(value)));
const holdsDeviceNames = ({ values }: IndicatorColumn): boolean => isMajority(values.filter(looksLikeDevice), values);
const holdsLabels = ({ key, values }: IndicatorColumn): boolean =>
  /^(?:label|class)$/.test(key) || values.some((value) => /^(?:normal|benign|legit(?:imate)?)$/i.test(value));

interface IndicatorRoles {
  chosen: IndicatorColumn[];
  type?: IndicatorColumn;
  /** Its name, or a column of types, says that it holds indicators. */
  isNamed: boolean;
}

function assignRoles(columns: IndicatorColumn[]): IndicatorRoles {
  const type = columns.find(
    ({ key, values }) => TYPE.test(key) && 4 * values.filter(isMatchedType).length > values.length,
  );
  const named = columns.filter(
    ({ key, indicators, values }) =>
      (INDICATOR.test(key) || (type && VALUE.test(key))) && (indicators.length || !values.length),
  );
  if (named.length) return { chosen: named, type, isNamed: true };
  const ofOneKind = columns.filter(({ key }) => ONE_KIND.test(key) || VALUE.test(key));
  if (ofOneKind.some(holdsIndicators))
    return { chosen: ofOneKind.filter((column) => holdsIndicators(column) || !column.values.length), isNamed: false };
  return { chosen: columns.filter(holdsIndicators).slice(0, 1), isNamed: false };
}

/** What the columns beside the indicators speak for. */
function inspectOtherColumns(others: IndicatorColumn[]) {
  const foreign = others.filter(
    (column) => ALERT_FIELD.test(column.key) || DEVICE_FIELD.test(column.key) || holdsInternal(column),
  );
  const isKnown = ({ key }: IndicatorColumn): boolean =>
    [LIST_FIELD, LIST_TIME, NEUTRAL, TYPE].some((known) => known.test(key));
  const unknown = others.filter((column) => !isKnown(column));
  const timed = others.filter(holdsEventTimes);
  return {
    foreign,
    unknown,
    hasHint: others.some(({ key }) => LIST_FIELD.test(key)),
    hasEventTime: timed.some((column) => unknown.includes(column)),
    hasAnyTime: timed.length > 0,
    namesDevices: unknown.some(holdsDeviceNames),
  };
}

/** A column that is called `indicator` makes a list, unless the rows also say where each was seen. */
function classifyNamedTable(others: IndicatorColumn[], type?: IndicatorColumn): IndicatorListReader['isList'] {
  const { foreign, hasEventTime, hasAnyTime, namesDevices } = inspectOtherColumns(others);
  // MISP's table tells of the event that each attribute comes from.
  const namesPlace = foreign.some(({ key }) => !key.startsWith('event')) || others.some(holdsAddresses);
  if (namesPlace) return hasAnyTime ? 'no' : 'maybe';
  if (hasAnyTime && namesDevices) return 'maybe';
  return hasEventTime && !type ? 'maybe' : 'yes';
}

/** A column of addresses, domains or hashes makes a list only if nothing else explains it. */
function classifyPlainTable(
  layout: FileLayout,
  chosen: IndicatorColumn[],
  others: IndicatorColumn[],
): Pick<IndicatorListReader, 'isList' | 'objection'> {
  const { foreign, unknown, hasHint, hasEventTime, hasAnyTime, namesDevices } = inspectOtherColumns(others);
  const isOurs = chosen.some(holdsInternal);
  const tellsOfEvents = hasAnyTime && (foreign.length > 0 || others.some(({ key }) => key === 'signature'));
  // An entry of a threat feed runs out. An alert does not, and a lease is the site's own.
  const expires = others.some(({ key }) => EXPIRY.includes(key));
  if (hasHint && expires && !foreign.length && !isOurs) return { isList: 'yes' };
  if (tellsOfEvents || findAlertFormat(createRecordShape(layout)))
    return { isList: 'no', objection: 'it holds alerts, not indicators' };
  if (isOurs && foreign.length) return { isList: 'no', objection: 'it describes devices, and lists no indicators' };
  if (foreign.length || isOurs || hasEventTime || others.some(holdsLabels)) return { isList: 'no' };
  if (chosen.some(({ values }) => values.some(isDefanged))) return { isList: 'yes' };
  if (!chosen.every(({ key }) => ONE_KIND.test(key) || VALUE.test(key))) return { isList: 'no' };
  if (namesDevices || others.some(holdsAddresses)) return { isList: 'no' };

  const mayBeDevices = chosen.some((column) => holdsAddresses(column) || column.key === 'fqdn');
  if (hasHint) return { isList: hasAnyTime && (unknown.length || mayBeDevices) ? 'maybe' : 'yes' };
  if (!mayBeDevices && !unknown.length) return { isList: 'yes' };
  const mayDescribeDevices = mayBeDevices && others.some(({ key }) => key === 'name' || TYPE.test(key));
  return { isList: mayDescribeDevices || unknown.length > 2 ? 'no' : 'maybe' };
}

function createRowReader(columns: IndicatorColumn[], { chosen, type }: IndicatorRoles, builder: IndicatorListBuilder) {
  const findField = (keys: string[]): string => columns.find(({ key }) => keys.includes(key))?.field ?? '';
  const expiry = findField(EXPIRY);
  const action = findField(['action']);
  const toIds = findField(['toids']);
  const rangeEnd = columns.find((column) => RANGE_END.test(column.key) && holdsAddresses(column));
  function readCell(row: Map<string, string>, { field, key }: IndicatorColumn): string {
    const text = stripComment(row.get(field) ?? '');
    const last = rangeEnd && RANGE_START.test(key) ? row.get(rangeEnd.field) : undefined;
    return text && last && last !== text ? `${text}-${last}` : text;
  }
  return (row: Map<string, string>): RecordOutcome => {
    // Defender keeps what it must let through in the same list.
    if (/^allow(?:ed)?$/i.test(row.get(action) ?? '')) return builder.skip('allowed');
    if (isFlagOff(row.get(toIds))) return builder.skip(NOT_FOR_DETECTION);
    const text = chosen.flatMap((column) => readCell(row, column) || []).join(' ');
    const until = parseExpiry(row.get(expiry));
    const stated = type && row.get(type.field);
    return stated ? builder.addTyped(stated, text, until) : builder.add(findIndicators(text), text, until);
  };
}

/** Any text can be read as a table, with its first indicator, its title or a remark for a header. */
export function hasHeader({ lines }: FileHead, layout: FileLayout): boolean {
  if (layout.id !== 'csv') return true;
  // A column's name may read like a domain, as Zeek's `meta.source` does.
  const isNamed = layout.fields.some((field) => INDICATOR.test(toFieldKey(field)));
  if (layout.unnamed || (!isNamed && layout.fields.some((field) => findIndicators(field).length))) return false;
  const isKnown = (key: string): boolean => INDICATOR.test(key) || ONE_KIND.test(key) || VALUE.test(key);
  const isComment = findIndicators(lines.find(stripComment) ?? '').length > 0;
  if (layout.fields.length === 1) return !isComment && isKnown(toFieldKey(layout.fields[0]));
  // Feeds put their header behind a `#`.
  return !isComment || profileIndicatorColumns(layout).some((column) => isKnown(column.key) && holdsIndicators(column));
}

export const detectTableList: IndicatorListFormat = (head, layout) => {
  if (!hasHeader(head, layout)) return undefined;
  const columns = profileIndicatorColumns(layout);
  const roles = assignRoles(columns);
  const { chosen, type, isNamed } = roles;
  if (!chosen.length) return undefined;
  // A feed may end in a record about itself, whose fields say nothing of the others.
  const entries = layout.sample.filter((record) => chosen.some(({ field }) => record.get(field)));
  const isOfEntries = ({ field }: IndicatorColumn): boolean =>
    !entries.length || entries.some((record) => record.has(field));
  const others = columns.filter((column) => !chosen.includes(column) && column !== type && isOfEntries(column));
  return {
    format: layout.id,
    ...(isNamed ? { isList: classifyNamedTable(others, type) } : classifyPlainTable(layout, chosen, others)),
    read(builder, afterChunk) {
      if (columns.length > 1)
        builder.note(`They are read from ${formatList(chosen.map(({ field }) => quoteText(field)))}.`);
      const readRow = createRowReader(columns, roles, builder);
      return layout.scan({ tally: builder.tally, record: (record) => readRow(flattenRecord(record)), afterChunk });
    },
  };
};
