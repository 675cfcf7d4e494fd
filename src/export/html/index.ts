// One page with no script and no outside file, which prints.
import type { Incident } from '../../model/response';
import { mergePeriods } from '../../model/time';
import { VERDICTS } from '../../model/triage';
import { formatCount, formatList } from '../../model/format';
import type { ExportInput, Exporter } from '../exporter';
import { markup, type Markup } from '../markup';
import { describeProcessRisk } from '../outline';
import { foldTimeline } from '../timeline';
import { renderAppendix } from './appendix';
import { renderIncident, renderNis2Notice } from './incident';
import { renderSeverity, renderTable, renderTimeline, formatMinute } from './elements';
import { REPORT_STYLE } from './style';

const MAX_LONE_ROWS = 50;
const REDACTED =
  'Redacted for sharing: names, addresses and accounts of the site are pseudonyms. Notes and the alerts’ own text are left out.';

function renderHead({ name, sites, sources, clock, isRedacted }: ExportInput): Markup {
  const periods = sources.flatMap(({ holds, period }) => (holds === 'alerts' && period ? [period] : []));
  const { start, end } = mergePeriods(periods);
  const facts = [
    `Case: ${name}.`,
    sites.length > 0 && `${sites.length > 1 ? 'Sites' : 'Site'}: ${formatList(sites, Infinity)}.`,
    periods.length > 0 && `Alerts from ${formatMinute(clock, start)} to ${formatMinute(clock, end)}.`,
    `Times are in ${clock.zone}.`,
  ];
  return markup`<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Incident report: ${name}</title>${REPORT_STYLE}
<main><h1>Incident report</h1><p class="muted">${facts.filter(Boolean).join(' ')}</p>
${isRedacted && markup`<p><b>${REDACTED}</b></p>`}\n`;
}

function renderIncidentTable(incidents: Incident[], { clock }: ExportInput): Markup {
  const rows = incidents.map((incident, i) => {
    const { title, start, judgement, status, assets } = incident;
    const nearsProcess = assets.some(({ isController, isSupervisory }) => isController || isSupervisory);
    const verdict = judgement ? VERDICTS[judgement.verdict] : 'Open';
    return markup`<tr><td class="tight">${i + 1}<td><a href="#incident-${i + 1}">${title}</a>
${nearsProcess && markup`<small>${describeProcessRisk(incident)}</small>`}<td class="tight">${renderSeverity(incident)}
<td class="tight">${formatMinute(clock, start)}<td class="tight">${status === 'reopened' ? 'Reopened' : verdict}\n`;
  });
  return markup`<p>It covers ${formatCount(incidents.length, 'incident')} that may be attacks, the likeliest first.</p>
${renderTable(['No.', 'Incident', 'Severity', 'Began', 'State'], rows)}`;
}

function renderLoneAlerts(input: ExportInput): Markup | false {
  const rows = foldTimeline([...input.loneAlerts()], MAX_LONE_ROWS);
  return (
    rows.length > 0 &&
    markup`<section><h2>Escalated and confirmed alerts outside the chains</h2>${renderTimeline(rows, input.clock)}</section>\n`
  );
}

function renderJournal({ audit, clock }: ExportInput): Markup | false {
  const rows = audit.inForce.map(
    ({ at, by, summary, note }) =>
      markup`<tr><td class="tight">${at > 0 && formatMinute(clock, at)}<td class="tight">${by}
<td>${clock.localiseTimes(summary)}${note && markup`<br><q>${note}</q>`}\n`,
  );
  return (
    rows.length > 0 &&
    markup`<section><h2>Verdicts, notes and actions taken</h2>${renderTable(['Time', 'By', 'What'], rows)}</section>\n`
  );
}

function* writeHtmlReport(input: ExportInput): Generator<string> {
  const { clock, warnings } = input;
  const all = [...input.incidents()];
  const undismissed = all.filter(({ isDismissed }) => !isDismissed);
  const incidents = [...undismissed, ...all.filter(({ isDismissed }) => isDismissed)];
  yield renderHead(input).text;
  if (!incidents.length) yield '<p>No chain was found.</p>\n';
  if (incidents.length > 1) yield renderIncidentTable(incidents, input).text;
  for (const warning of warnings) yield markup`<p class="muted">${warning}</p>\n`.text;
  for (const [i, incident] of incidents.entries()) {
    const mayBeReported = incident === undismissed[0] || incident.notice.aware !== undefined;
    yield markup`<section>${renderIncident(incident, i + 1, clock)}${mayBeReported && renderNis2Notice(incident, clock)}</section>\n`
      .text;
  }
  yield markup`${renderLoneAlerts(input)}${renderJournal(input)}${renderAppendix(input, incidents)}</main></html>\n`
    .text;
}

export const htmlExporter: Exporter = {
  id: 'html',
  label: 'HTML report',
  extension: 'html',
  type: 'text/html',
  takes: 'raised',
  write: writeHtmlReport,
};
