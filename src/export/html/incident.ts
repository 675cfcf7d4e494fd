// One incident, for a reader who runs the plant. How it was found and scored is in the appendix.
import { formatEnds } from '../../model/chain';
import type { Clock } from '../../model/clock';
import {
  EXPOSURE_LABELS,
  EXPOSURES,
  isCompromised,
  type AffectedAsset,
  type Incident,
  type ContainmentMeasure,
} from '../../model/response';
import { formatList } from '../../model/format';
import { markup, type Markup } from '../markup';
import { draftNis2Notice, NIS2_CAUTION, TO_FILL_IN } from '../nis2';
import { describeAsset, describeCompletion, listSummaryPoints, describeOwnerWarning } from '../outline';
import { renderChainSvg } from '../svg';
import { foldTimeline } from '../timeline';
import {
  renderSentence,
  renderSeverity,
  renderTable,
  renderTimeline,
  formatMinute,
  renderOmittedNote,
} from './elements';

const MAX_OPEN_MEASURES = 12;
const MAX_ASSETS = 15;
const MAX_NAMES = 40;
/** A wider picture of the steps would be shrunk until it cannot be read. */
const READABLE_WIDTH = 900;
const MAX_TIMELINE_ROWS = 20;

function renderMeasures({ measures }: Incident, clock: Clock): Markup | false {
  const next = new Set(measures.filter(({ done }) => !done).slice(0, MAX_OPEN_MEASURES));
  const isShown = (measure: ContainmentMeasure): boolean => next.has(measure) || measure.done !== undefined;
  const rows = measures.flatMap((measure, i) =>
    isShown(measure)
      ? markup`<tr><td class="tight">${i + 1}<td><b>${measure.title}</b><small>${renderSentence(measure.reason, clock)}</small>
<td style="width: 34%">${measure.cutOff} <span class="warning">${!measure.done && describeOwnerWarning(measure)}</span>
<td style="width: 16%">${renderSentence(describeCompletion(measure) || 'To do', clock)}\n`
      : [],
  );
  return (
    rows.length > 0 &&
    markup`<h3>Contain first</h3>${renderTable(['No.', 'What to do, and why', 'What the plant loses by it', 'State'], rows)}
${renderOmittedNote(measures.length - rows.length, 'the chain’s list in Greychain')}`
  );
}

const runsProcess = ({ isController, isSupervisory }: AffectedAsset): boolean => isController || isSupervisory;

function renderAssetRow(asset: AffectedAsset, clock: Clock): Markup {
  return markup`<tr><td><b>${asset.name}</b>${runsProcess(asset) && markup`<small class="warning">control system</small>`}
<td>${describeAsset(asset) || 'device'}<td>${EXPOSURE_LABELS[asset.exposure]}<td class="tight">${formatMinute(clock, asset.start)}\n`;
}

function renderAssets({ assets, victims }: Incident, clock: Clock): Markup | false {
  const affected = assets.filter(isCompromised);
  const gravities = new Map(victims.map(({ name, gravity }) => [name, gravity]));
  const getGravity = ({ name }: AffectedAsset): number => gravities.get(name) ?? 0;
  const worstFirst = affected.toSorted(
    (a, b) => EXPOSURES.indexOf(a.exposure) - EXPOSURES.indexOf(b.exposure) || getGravity(b) - getGravity(a),
  );
  // What runs the process always has a row. The rest is only named.
  const shown = new Set(worstFirst.filter((asset, i) => i < MAX_ASSETS || runsProcess(asset)));
  const rows = affected.filter((asset) => shown.has(asset)).map((asset) => renderAssetRow(asset, clock));
  const others = EXPOSURES.map((exposure) => {
    const names = assets.filter((asset) => asset.exposure === exposure && !shown.has(asset)).map(({ name }) => name);
    return names.length > 0 && markup`<p><b>${EXPOSURE_LABELS[exposure]}</b>: ${formatList(names, MAX_NAMES)}.</p>`;
  });
  return (
    assets.length > 0 &&
    markup`<h3>Affected assets and accounts</h3>
${rows.length > 0 && renderTable(['Name', 'What it is', 'What the alerts show', 'Since'], rows)}${others}`
  );
}

function renderEarlierSteps({ earlier = [] }: Incident, clock: Clock): Markup | false {
  const steps = earlier.map((step) => `${step.threat} ${formatEnds(step)} at ${formatMinute(clock, step.start)}`);
  return steps.length > 0 && markup`<p>It began in earlier cases, with ${formatList(steps, MAX_ASSETS)}.</p>`;
}

export function renderNis2Notice(incident: Incident, clock: Clock): Markup {
  const parts = draftNis2Notice(incident).map(({ heading, fields }) => {
    const rows = fields.map(({ label, value, hint }) => {
      const blank = markup`<span class="blank">${TO_FILL_IN}</span> <span class="muted">${hint}</span>`;
      return markup`<tr><th class="label" scope="row">${label}<td>${value === undefined ? blank : clock.localiseTimes(value)}\n`;
    });
    return markup`<h4>${heading}</h4><table>${rows}</table>`;
  });
  return markup`<h3>NIS2 reporting</h3><p class="muted">${NIS2_CAUTION}</p>${parts}`;
}

export function renderIncident(incident: Incident, number: number, clock: Clock): Markup {
  const { title, start, end, owner, nodes, atRisk } = incident;
  const summary = listSummaryPoints(incident).map(
    ({ label, text }) => markup`<dt>${label}<dd>${renderSentence(text, clock)}`,
  );
  const [from, to] = [start, end].map((time) => formatMinute(clock, time));
  const risks = atRisk.map(({ device, reason }) => markup`<li><b>${device}</b>: ${reason}`);
  return markup`<h2 id="incident-${number}">${number}. ${title}</h2>
<p>${renderSeverity(incident)} ${from === to ? `At ${from}` : `From ${from} to ${to}`}.${owner && ` Handled by ${owner}.`}</p>
<dl class="summary ${incident.severity}">${summary}</dl>
${renderMeasures(incident, clock)}${renderAssets(incident, clock)}
<h3>Timeline</h3>${renderEarlierSteps(incident, clock)}${renderTimeline(foldTimeline(nodes, MAX_TIMELINE_ROWS), clock)}
${!incident.isDismissed && markup`<h3>How it spread</h3>${renderChainSvg(incident, '', clock, READABLE_WIDTH)}`}
${risks.length > 0 && markup`<h3>Most at risk next</h3><ul>${risks}</ul>`}\n`;
}
