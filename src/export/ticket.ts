// Short plain text to paste into any ticket system.
import { onlyIncident, type Dossier, type Exporter } from './exporter';
import { outline } from './outline';
import { createDisarmer, formatSections } from './plain-text';

const MOST_LINES = 8;

function write(dossier: Dossier): string[] {
  const incident = onlyIncident(dossier);
  const { name, sites, clock } = dossier;
  const head = [
    `[${incident.severity.toUpperCase()}] ${incident.title}`,
    `Case: ${[name, ...sites].join(', ')}. Chain ${incident.id}.${incident.owner ? ` Owner: ${incident.owner}.` : ''}`,
    `From ${clock.full(incident.start)} to ${clock.full(incident.end)}. Times are in ${clock.zone}.`,
  ];
  return formatSections(head, outline(incident, MOST_LINES), createDisarmer(incident, clock));
}

export const ticket: Exporter = {
  id: 'ticket',
  label: 'Ticket text',
  extension: 'ticket.txt',
  type: 'text/plain',
  takes: 'top',
  single: true,
  write,
};
