// One page with no script and no outside file, which prints.
import type { Incident } from '../../model/response';
import { VERDICTS } from '../../model/triage';
import { counted, listed } from '../../model/words';
import type { Dossier, Exporter } from '../exporter';
import { markup, type Markup } from '../markup';
import { describeProcessRisk } from '../outline';
import { foldTimeline } from '../timeline';
import { drawAppendix } from './appendix';
import { drawIncident, drawNotice } from './incident';
import { drawSeverity, drawTable, drawTimeline, formatMinute } from './parts';
import { STYLE } from './style';

const MOST_LONE_ROWS = 50;
const REDACTED =
  'Redacted for sharing: names, addresses and accounts of the site are pseudonyms. Notes and the alerts’ own text are left out.';

function drawHead({ name, sites, sources, clock, isRedacted }: Dossier): Markup {
  const periods = sources.flatMap(({ holds, period }) => (holds === 'alerts' && period ? [period] : []));
  const start = periods.reduce((first, period) => Math.min(first, period.start), Infinity);
  const end = periods.reduce((last, period) => Math.max(last, period.end), -Infinity);
  const facts = [
    `Case: ${name}.`,
    sites.length > 0 && `${sites.length > 1 ? 'Sites' : 'Site'}: ${listed(sites, Infinity)}.`,
    periods.length > 0 && `Alerts from ${formatMinute(clock, start)} to ${formatMinute(clock, end)}.`,
    `Times are in ${clock.zone}.`,
  ];
  return markup`<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Incident report: ${name}</title>${STYLE}
<main><h1>Incident report</h1><p class="muted">${facts.filter(Boolean).join(' ')}</p>
${isRedacted && markup`<p><b>${REDACTED}</b></p>`}\n`;
}

function drawOverview(incidents: Incident[], { clock }: Dossier): Markup {
  const rows = incidents.map((incident, i) => {
    const { title, start, judgement, status, isDismissed } = incident;
    const verdict = judgement ? VERDICTS[judgement.verdict] : 'Open';
    return markup`<tr><td class="tight">${i + 1}<td><a href="#incident-${i + 1}">${title}</a>
${!isDismissed && markup`<small>${describeProcessRisk(incident)}</small>`}<td class="tight">${drawSeverity(incident)}
<td class="tight">${formatMinute(clock, start)}<td class="tight">${status === 'reopened' ? 'Reopened' : verdict}\n`;
  });
  return markup`<p>The alerts form ${counted(incidents.length, 'chain')} of events that may be attacks, the likeliest first.</p>
${drawTable(['No.', 'Incident', 'Severity', 'Began', 'State'], rows)}`;
}

function drawLoneAlerts(dossier: Dossier): Markup | false {
  const rows = foldTimeline([...dossier.loneAlerts()], MOST_LONE_ROWS);
  return (
    rows.length > 0 &&
    markup`<section><h2>Escalated and confirmed alerts outside the chains</h2>${drawTimeline(rows, dossier.clock)}</section>\n`
  );
}

function drawJournal({ audit, clock }: Dossier): Markup | false {
  const rows = audit.inForce.map(
    ({ at, by, summary, note }) =>
      markup`<tr><td class="tight">${at > 0 && formatMinute(clock, at)}<td class="tight">${by}
<td>${clock.prose(summary)}${note && markup`<br><q>${note}</q>`}\n`,
  );
  return (
    rows.length > 0 &&
    markup`<section><h2>Verdicts, notes and actions taken</h2>${drawTable(['Time', 'By', 'What'], rows)}</section>\n`
  );
}

function* write(dossier: Dossier): Generator<string> {
  const { clock, warnings } = dossier;
  const all = [...dossier.incidents()];
  const standing = all.filter(({ isDismissed }) => !isDismissed);
  const incidents = [...standing, ...all.filter(({ isDismissed }) => isDismissed)];
  yield drawHead(dossier).text;
  if (!incidents.length) yield '<p>No chain was found.</p>\n';
  if (incidents.length > 1) yield drawOverview(incidents, dossier).text;
  for (const warning of warnings) yield markup`<p class="muted">${warning}</p>\n`.text;
  for (const [i, incident] of incidents.entries()) {
    const mayBeReported = incident === standing[0] || incident.notice.aware !== undefined;
    yield markup`<section>${drawIncident(incident, i + 1, clock)}${mayBeReported && drawNotice(incident, clock)}</section>\n`
      .text;
  }
  yield markup`${drawLoneAlerts(dossier)}${drawJournal(dossier)}${drawAppendix(dossier, incidents)}</main></html>\n`
    .text;
}

export const html: Exporter = {
  id: 'html',
  label: 'HTML report',
  extension: 'html',
  type: 'text/html',
  takes: 'raised',
  write,
};
