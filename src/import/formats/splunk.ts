// Splunk's CSV and JSON exports, with the field names of its Common Information Model.
import { keyOf } from '../../model/names';
import type { AlertFormat } from '../alerts/format';
import { isFields, names, type Fields } from '../fields';
import { jsonLines } from '../layouts/json';
import { LOG_SYNTAXES } from '../layouts/log';
import { addPairs } from './key-values';

const SIGNATURES = names('signature alert.signature rule_name search_name rule_title alert_name rule.name name msg');

/** One index holds many sensors' events, so an IDS's falling scale is put in words. */
const IDS_PRIORITIES = ['high', 'medium', 'low', 'info'];

export const splunk: AlertFormat = {
  id: 'splunk',
  matches: (_, { fields }) => fields.includes('_time') || fields.includes('result._time'),
  keys: {
    time: names('_time'),
    date: [],
    signature: SIGNATURES,
    // `source` is the log's path, and `host` is whoever forwarded it.
    source: names('src_ip src source.ip srcip src_addr'),
    target: names('dest_ip dest dst_ip dst destination.ip dstip dst_addr'),
  },
  hostIsSensor: true,
  reshaper({ id, fields }) {
    const extracted = fields.some((field) => SIGNATURES.includes(keyOf(field)));
    if (id === 'csv' && extracted) return undefined;
    return (record) => {
      // A running search first sends previews of the same results, and ends with a row that holds none.
      if (record.preview === true || (record.lastrow === true && !record.result)) return undefined;
      const event = isFields(record.result) ? record.result : record;
      return extracted || typeof event._raw !== 'string' ? event : withRawFields(event, event._raw);
    };
  },
};

function withRawFields(event: Fields, raw: string): Fields | undefined {
  const inner = [jsonLines, ...LOG_SYNTAXES].map((syntax) => syntax.parse(raw)).find(Boolean) ?? addPairs({}, raw);
  // Suricata's log mixes alerts with other events.
  if (inner.flow_id && !inner.alert) return undefined;
  const priority = isFields(inner.alert) ? inner.alert.severity : inner.classification && inner.priority;
  const graded = priority ? { severity: IDS_PRIORITIES[Number(priority) - 1] } : {};
  return { ...event, ...inner, ...graded, time: undefined };
}
