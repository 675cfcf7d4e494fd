// Splunk's CSV and JSON exports, with the field names of its Common Information Model.
import { toFieldKey } from '../../model/field-names';
import type { AlertFormat } from '../alerts/format';
import { isFields, toKeys, type RecordFields } from '../fields';
import { parseAnyLine } from '../layouts/log';
import { matchAnyFields, type RecordShape } from '../shape';
import { addPairs } from './key-values';

const SIGNATURES = toKeys('signature alert.signature rule_name search_name rule_title alert_name rule.name');
const SOURCES = 'src_ip src source.ip src_addr';
const TARGETS = 'dest_ip dest dst_ip dst destination.ip dst_addr';
const HOSTS = 'orig_host ComputerName Computer dvc';
const BOOKKEEPING = 'sourcetype|index|raw|punct|eventtype|splunkserver.*|tag.*|count|syntax';

function addRawFields(event: RecordFields, raw: string): RecordFields {
  const inner = parseAnyLine(raw);
  // A field called `time` has the same key as `_time`.
  return inner ? { ...event, ...inner, time: undefined, _raw: undefined } : addPairs({ ...event }, raw);
}

export const splunkFormat: AlertFormat = {
  id: 'splunk',
  matches: ({ fields }) => fields.some((field) => /^(?:result\.)?_time$/i.test(field)),
  // One index holds many tools' events.
  getVariant: ({ sourcetype, syntax, vendor, product, flow_id }) =>
    JSON.stringify([sourcetype, syntax, vendor, product, !flow_id]),
  open: true,
  ownTime: true,
  // `source` is the log's path.
  hidden: new RegExp(`^(?:source|${BOOKKEEPING})$`),
  keys: {
    // A correlation search runs some time after the event that it finds.
    time: toKeys('orig_time _time'),
    signature: SIGNATURES,
    source: toKeys(SOURCES),
    target: toKeys(TARGETS),
    // `host` is whoever forwarded it.
    hostName: toKeys(`${HOSTS} host`),
  },
  hostIsSensor: true,
  transformFields: ['_raw'],
  createTransform({ id, fields }) {
    const extracted = fields.some((field) => SIGNATURES.includes(toFieldKey(field)));
    if (id === 'csv' && (extracted || !fields.includes('_raw'))) return undefined;
    return (record) => {
      // A running search first sends previews of the same results, and ends with a row that holds none.
      if (record.preview === true || (record.lastrow === true && !record.result)) return undefined;
      const event = isFields(record.result) ? record.result : record;
      return extracted || typeof event._raw !== 'string' ? event : addRawFields(event, event._raw);
    };
  },
};

/** Only Enterprise Security has these. */
const NOTABLE_FIELDS = 'search_name|orig_time|orig_sid|orig_host|security_domain';

/** Without one of these, `host` is the only end that a table has. */
const END_FIELDS = `${SOURCES} ${TARGETS} ${HOSTS} risk_object`.replaceAll(' ', '|');

const hasNotableColumns = matchAnyFields(
  `host ${END_FIELDS} ${NOTABLE_FIELDS}`,
  `host ${END_FIELDS} rule_title urgency`,
);

function isNotable({ has, hasValue }: RecordShape): boolean {
  if (hasValue('index sourcetype', /^(?:notable|risk|stash)$/)) return has(`${END_FIELDS}|_raw`);
  return has(`${NOTABLE_FIELDS}|urgency ${END_FIELDS}`);
}

/** Enterprise Security's notable events, whose `host` is the search head. */
export const splunkNotablesFormat: AlertFormat = {
  ...splunkFormat,
  matches: (shape) => splunkFormat.matches(shape) && isNotable(shape),
  hidden: new RegExp(`^(?:host|source|${BOOKKEEPING})$`),
  keys: { ...splunkFormat.keys, hostName: toKeys(HOSTS), severity: toKeys('urgency severity') },
};

/** A table of notables without `_time`. Someone has renamed its columns, so `source` may well be the attacker. */
export const splunkRenamedNotablesFormat: AlertFormat = {
  ...splunkNotablesFormat,
  matches: (shape) => !splunkFormat.matches(shape) && hasNotableColumns(shape),
  hidden: new RegExp(`^(?:host|${BOOKKEEPING})$`),
};
