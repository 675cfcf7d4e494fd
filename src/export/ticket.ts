// Short plain text to paste into any ticket system.
import { getOnlyIncident, type ExportInput, type Exporter } from './exporter';
import { outlineIncident } from './outline';
import { createDefanger, formatSections } from './plain-text';

const MAX_LINES = 8;

function writeTicket(input: ExportInput): string[] {
  const incident = getOnlyIncident(input);
  const { name, sites, clock } = input;
  const head = [
    `[${incident.severity.toUpperCase()}] ${incident.title}`,
    `Case: ${[name, ...sites].join(', ')}. Reference: ${incident.id}.${incident.owner ? ` Owner: ${incident.owner}.` : ''}`,
    `From ${clock.formatFull(incident.start)} to ${clock.formatFull(incident.end)}. Times are in ${clock.zone}.`,
  ];
  return formatSections(head, outlineIncident(incident, MAX_LINES), createDefanger(incident, clock));
}

export const ticketExporter: Exporter = {
  id: 'ticket',
  label: 'Ticket text',
  extension: 'ticket.txt',
  type: 'text/plain',
  takes: 'top',
  single: true,
  write: writeTicket,
};
