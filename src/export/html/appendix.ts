// For the analyst who checks the report: scores, grades, each step's reasons, and where the alerts came from.
import { formatEnds, formatEntities, type ExplainedNode } from '../../model/chain';
import type { Clock } from '../../model/clock';
import { formatStepName, type Incident } from '../../model/response';
import type { JournalEntry } from '../../model/triage';
import { formatCount, formatNumber } from '../../model/format';
import { groupBy } from '../../table/groups';
import { formatAuditLines, type ExportInput } from '../exporter';
import { markup, type Markup } from '../markup';
import { renderTable, formatMinute, renderOmittedNote } from './elements';

const MAX_STEPS = 200;

function renderReasons({ title, score, scoreReasons, nodes, edges }: Incident, number: number, clock: Clock): Markup {
  const links = groupBy(edges, ({ to }) => to);
  function renderStep(node: ExplainedNode): Markup {
    const reasons = [...(links.get(node.id) ?? []).map(({ reason }) => reason), ...node.reasons];
    return markup`<tr><td class="tight">${formatMinute(clock, node.start)}
<td><b>${formatStepName(node)}</b> ${formatEnds(node)}${node.entities.length > 0 && markup`<small>${formatEntities(node)}</small>`}
<small>${clock.localiseTimes(reasons.join(' '))}</small>\n`;
  }
  return markup`<details><summary>${number}. ${title}: ${formatCount(nodes.length, 'step')}, score ${score.toFixed(2)}</summary>
<p>${scoreReasons.join(' ')}</p>${renderTable(['Time', 'Step and reasons'], nodes.slice(0, MAX_STEPS).map(renderStep))}
${renderOmittedNote(nodes.length - MAX_STEPS, 'the JSON and CSV exports')}</details>\n`;
}

function renderChainsAsJudged({ action }: JournalEntry): Markup[] {
  return (action.type === 'verdict' ? action.chains : []).map(({ title, score, steps }) => {
    const stepTexts = steps.map(
      (step) => `${step.threat} ${formatEnds(step)}${step.state === 'recovered' ? ' (inferred)' : ''}`,
    );
    return markup`<details><summary>${title}, with a score of ${score.toFixed(2)}</summary><p>${stepTexts.join('; ')}</p></details>\n`;
  });
}

export function renderAppendix({ audit, sources, clock }: ExportInput, incidents: Incident[]): Markup {
  const asJudged = audit.inForce.flatMap(renderChainsAsJudged);
  const files = sources.map(
    ({ name, format, imported, skipped, rejectedCount, assumed }) =>
      markup`<li>${name} (${format}): ${formatNumber(imported)} read, ${formatNumber(skipped)} skipped, ${formatNumber(rejectedCount)} rejected. ${assumed.join(' ')}`,
  );
  return markup`<section id="appendix"><h2>Appendix</h2>
${incidents.length > 0 && markup`<h3>Steps, grades and reasons</h3>`}${incidents.map((incident, i) => renderReasons(incident, i + 1, clock))}
${asJudged.length > 0 && markup`<h3>Chains as they were when judged</h3>${asJudged}`}
<h3>Sources and audit record</h3><ul>${files}${formatAuditLines({ ...audit, inForce: [] }).map((line) => markup`<li>${line}`)}</ul>
</section>\n`;
}
