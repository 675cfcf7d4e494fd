// The body of TheHive 5's `POST /api/v1/alert`, which is `InputAlert` in https://github.com/TheHive-Project/TheHive4py
import { isMac } from '../model/address';
import { EXPOSURE_LABELS, isCompromised, type Incident, type ObservableType } from '../model/response';
import { truncate } from '../model/format';
import { listTechniques } from './attack-ids';
import { toJsonChunks, formatAuditLines, getOnlyIncident, type ExportInput, type Exporter } from './exporter';
import { describeObservable, outlineIncident } from './outline';
import { createDefanger } from './plain-text';

const SEVERITIES: Record<Incident['severity'], number> = { low: 1, medium: 2, high: 3, critical: 4 };
const DATA_TYPES: Record<ObservableType, string> = {
  address: 'ip',
  domain: 'domain',
  url: 'url',
  hash: 'hash',
  file: 'filename',
  mailbox: 'mail',
};
const AMBER = 2;
const MAX_TITLE_LENGTH = 512;
const MAX_LINES = 25;

const escapeMarkdown = (text: string): string => text.replace(/[\\`*_[\]<>|~&]|^[#+-]/g, '\\$&');

function writeTheHiveAlert(input: ExportInput): string[] {
  const incident = getOnlyIncident(input);
  const { clock, audit } = input;
  const defang = createDefanger(incident, clock);
  const sections = [
    ...outlineIncident(incident, MAX_LINES),
    { heading: 'Audit', lines: [`Times are in ${clock.zone}.`, ...formatAuditLines(audit)] },
  ];
  return toJsonChunks({
    type: 'threat-chain',
    source: 'Greychain',
    sourceRef: incident.id,
    title: truncate(incident.title, MAX_TITLE_LENGTH),
    description: sections
      .map(({ heading, lines }) => [`### ${heading}`, ...lines.map((line) => `- ${escapeMarkdown(defang(line))}`)])
      .map((lines) => lines.join('\n'))
      .join('\n\n'),
    severity: SEVERITIES[incident.severity],
    date: Math.floor(incident.start),
    tlp: AMBER,
    pap: AMBER,
    // As tags, since a procedure must name a technique that the server's own catalogue holds.
    tags: [...listTechniques(incident).map(({ technique }) => technique), incident.judgement?.verdict ?? []].flat(),
    observables: [
      ...incident.observables.map((observable) => ({
        dataType: isMac(observable.value) ? 'other' : DATA_TYPES[observable.type],
        data: observable.value,
        message: escapeMarkdown(describeObservable(observable)),
        ioc: observable.isIndicator,
        sighted: true,
        sightedAt: Math.floor(observable.end),
      })),
      ...incident.assets.filter(isCompromised).map(({ name, isAccount, addresses, exposure }) => {
        const deviceType = addresses.includes(name) && !isMac(name) ? 'ip' : 'hostname';
        return {
          dataType: isAccount ? 'other' : deviceType,
          data: name,
          message: EXPOSURE_LABELS[exposure],
          tags: [isAccount ? 'account' : 'device', 'victim'],
          ioc: false,
        };
      }),
    ],
  });
}

export const theHiveExporter: Exporter = {
  id: 'thehive',
  label: 'TheHive alert',
  extension: 'thehive.json',
  type: 'application/json',
  takes: 'top',
  single: true,
  write: writeTheHiveAlert,
};
