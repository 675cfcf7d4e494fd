// A MISP event: https://github.com/MISP/MISP/blob/2.5/format/2.5/schema.json. Its numbers are all written as text.
import { isMac } from '../model/address';
import { EXPOSURE_LABELS, isCompromised, nameHashAlgorithm } from '../model/response';
import type { Incident, Observable } from '../model/response';
import { isoTime, SECOND } from '../model/time';
import { listTechniques, uuidFor } from './attack-ids';
import { asJson, auditLines, onlyIncident, type Dossier, type Exporter } from './exporter';
import { describeObservable, outline } from './outline';

const THREAT_LEVELS: Record<Incident['severity'], string> = { critical: '1', high: '1', medium: '2', low: '3' };
const ANALYSIS: Record<Incident['status'], string> = { open: '0', reopened: '1', escalated: '1', closed: '2' };
/** Whoever imports the event decides with whom to share it. */
const OWN_ORGANISATION_ONLY = '0';
const AS_THE_EVENT = '5';
const MOST_LINES = 40;

function classify({ type, value, isSource }: Observable): { category: string; type: string } {
  const network = (mispType: string) => ({ category: 'Network activity', type: mispType });
  switch (type) {
    case 'address':
      if (isMac(value)) return network('mac-address');
      return network(isSource ? 'ip-src' : 'ip-dst');
    case 'mailbox':
      return network('email');
    case 'hash':
      return { category: 'Payload delivery', type: nameHashAlgorithm(value).replace('-', '').toLowerCase() };
    case 'file':
      return { category: 'Payload delivery', type: 'filename' };
    default:
      return network(type);
  }
}

function write(dossier: Dossier): string[] {
  const incident = onlyIncident(dossier);
  const timestamp = String(Math.floor(Math.max(incident.end, incident.judgement?.at ?? 0) / SECOND));
  const sections = [...outline(incident, MOST_LINES), { heading: 'Audit', lines: auditLines(dossier.audit) }];
  const attributes = [
    ...incident.observables.map((observable) => ({
      ...classify(observable),
      value: observable.value,
      to_ids: observable.isIndicator,
      comment: describeObservable(observable),
      first_seen: isoTime(observable.start),
      last_seen: isoTime(observable.end),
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
  return asJson({
    Event: {
      uuid: uuidFor('misp', incident.id),
      info: incident.title,
      date: isoTime(incident.start).slice(0, 10),
      timestamp,
      threat_level_id: THREAT_LEVELS[incident.severity],
      analysis: ANALYSIS[incident.status],
      distribution: OWN_ORGANISATION_ONLY,
      published: false,
      Tag: tags.map((name) => ({ name })),
      Attribute: attributes.map((attribute) => ({
        uuid: uuidFor('misp', incident.id, attribute.type, attribute.value),
        timestamp,
        distribution: AS_THE_EVENT,
        ...attribute,
      })),
    },
  });
}

export const misp: Exporter = {
  id: 'misp',
  label: 'MISP event',
  extension: 'misp.json',
  type: 'application/json',
  takes: 'top',
  single: true,
  write,
};
