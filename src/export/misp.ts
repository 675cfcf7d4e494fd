// A MISP event: https://github.com/MISP/MISP/blob/2.5/format/2.5/schema.json. Its numbers are all written as text.
import { isMac } from '../model/address';
import { EXPOSURE_LABELS, isCompromised, getHashAlgorithm } from '../model/response';
import type { Incident, Observable } from '../model/response';
import { formatIsoTime, SECOND } from '../model/time';
import { listTechniques } from './attack-ids';
import { createStableUuid } from './stable-uuid';
import { toJsonChunks, formatAuditLines, getOnlyIncident, type ExportInput, type Exporter } from './exporter';
import { describeObservable, outlineIncident } from './outline';

const THREAT_LEVELS: Record<Incident['severity'], string> = { critical: '1', high: '1', medium: '2', low: '3' };
const ANALYSIS: Record<Incident['status'], string> = { open: '0', reopened: '1', escalated: '1', closed: '2' };
/** Whoever imports the event decides with whom to share it. */
const OWN_ORGANISATION_ONLY = '0';
const INHERIT_FROM_EVENT = '5';
const MAX_LINES = 40;

function getAttributeType({ type, value, isSource }: Observable): { category: string; type: string } {
  const toNetworkAttribute = (mispType: string) => ({ category: 'Network activity', type: mispType });
  switch (type) {
    case 'address':
      if (isMac(value)) return toNetworkAttribute('mac-address');
      return toNetworkAttribute(isSource ? 'ip-src' : 'ip-dst');
    case 'mailbox':
      return toNetworkAttribute('email');
    case 'hash':
      return { category: 'Payload delivery', type: getHashAlgorithm(value).replace('-', '').toLowerCase() };
    case 'file':
      return { category: 'Payload delivery', type: 'filename' };
    default:
      return toNetworkAttribute(type);
  }
}

function writeMispEvent(input: ExportInput): string[] {
  const incident = getOnlyIncident(input);
  const timestamp = String(Math.floor(Math.max(incident.end, incident.judgement?.at ?? 0) / SECOND));
  const sections = [
    ...outlineIncident(incident, MAX_LINES),
    { heading: 'Audit', lines: formatAuditLines(input.audit) },
  ];
  const attributes = [
    ...incident.observables.map((observable) => ({
      ...getAttributeType(observable),
      value: observable.value,
      to_ids: observable.isIndicator,
      comment: describeObservable(observable),
      first_seen: formatIsoTime(observable.start),
      last_seen: formatIsoTime(observable.end),
    })),
    // Neither a victim's name nor our own sentences should tie this event to others.
    ...incident.assets.filter(isCompromised).map(({ name, isAccount, exposure }) => ({
      category: 'Targeting data',
      type: isAccount ? 'target-user' : 'target-machine',
      value: name,
      to_ids: false,
      comment: EXPOSURE_LABELS[exposure],
      disable_correlation: true,
    })),
    ...sections.map(({ heading, lines }) => ({
      category: 'Other',
      type: 'text',
      value: lines.join('\n'),
      to_ids: false,
      comment: heading,
      disable_correlation: true,
    })),
  ];
  const tags = [
    'tlp:amber',
    ...listTechniques(incident).map(({ technique }) => `mitre-attack:technique="${technique}"`),
    ...(incident.judgement ? [`greychain:verdict="${incident.judgement.verdict}"`] : []),
  ];
  return toJsonChunks({
    Event: {
      uuid: createStableUuid('misp', incident.id),
      info: incident.title,
      date: formatIsoTime(incident.start).slice(0, 10),
      timestamp,
      threat_level_id: THREAT_LEVELS[incident.severity],
      analysis: ANALYSIS[incident.status],
      distribution: OWN_ORGANISATION_ONLY,
      published: false,
      Tag: tags.map((name) => ({ name })),
      Attribute: attributes.map((attribute) => ({
        uuid: createStableUuid('misp', incident.id, attribute.type, attribute.value),
        timestamp,
        distribution: INHERIT_FROM_EVENT,
        ...attribute,
      })),
    },
  });
}

export const mispExporter: Exporter = {
  id: 'misp',
  label: 'MISP event',
  extension: 'misp.json',
  type: 'application/json',
  takes: 'top',
  single: true,
  write: writeMispEvent,
};
