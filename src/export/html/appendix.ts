// For the analyst who checks the report: scores, grades, each step's reasons, and where the alerts came from.
import { endsOf, listEntities, type ExplainedNode } from '../../model/chain';
import type { Clock } from '../../model/clock';
import type { Incident } from '../../model/response';
import type { Entry } from '../../model/triage';
import { counted, numeral } from '../../model/words';
import { groupBy } from '../../table/groups';
import { auditLines, markedName, type Dossier } from '../exporter';
import { markup, type Markup } from '../markup';
import { drawTable, formatMinute, noteLeftOut } from './parts';

const MOST_STEPS = 200;

function drawReasons({ title, score, scoreReasons, nodes, edges }: Incident, number: number, clock: Clock): Markup {
  const links = groupBy(edges, ({ to }) => to);
  function drawStep(node: ExplainedNode): Markup {
    const reasons = [...(links.get(node.id) ?? []).map(({ reason }) => reason), ...node.reasons];
    return markup`<tr><td class="tight">${formatMinute(clock, node.start)}
<td><b>${markedName(node)}</b> ${endsOf(node)}${node.entities.length > 0 && markup`<small>${listEntities(node)}</small>`}
<small>${clock.prose(reasons.join(' '))}</small>\n`;
  }
  return markup`<details><summary>${number}. ${title}: ${counted(nodes.length, 'step')}, score ${score.toFixed(2)}</summary>
<p>${scoreReasons.join(' ')}</p>${drawTable(['Time', 'Step and reasons'], nodes.slice(0, MOST_STEPS).map(drawStep))}
${noteLeftOut(nodes.length - MOST_STEPS, 'the JSON and CSV exports')}</details>\n`;
}

function drawAsJudged({ action }: Entry): Markup[] {
  return (action.type === 'verdict' ? action.chains : []).map(({ title, score, steps }) => {
    const told = steps.map(
      (step) => `${step.threat} ${endsOf(step)}${step.state === 'recovered' ? ' (inferred)' : ''}`,
    );
    return markup`<details><summary>${title}, with a score of ${score.toFixed(2)}</summary><p>${told.join('; ')}</p></details>\n`;
  });
}

export function drawAppendix({ audit, sources, clock }: Dossier, incidents: Incident[]): Markup {
  const asJudged = audit.inForce.flatMap(drawAsJudged);
  const files = sources.map(
    ({ name, format, imported, skipped, rejectedCount, assumed }) =>
      markup`<li>${name} (${format}): ${numeral(imported)} read, ${numeral(skipped)} skipped, ${numeral(rejectedCount)} rejected. ${assumed.join(' ')}`,
  );
  return markup`<section id="appendix"><h2>Appendix</h2>
${incidents.length > 0 && markup`<h3>Steps, grades and reasons</h3>`}${incidents.map((incident, i) => drawReasons(incident, i + 1, clock))}
${asJudged.length > 0 && markup`<h3>Chains as they were when judged</h3>${asJudged}`}
<h3>Sources and audit record</h3><ul>${files}${auditLines({ ...audit, inForce: [] }).map((line) => markup`<li>${line}`)}</ul>
</section>\n`;
}
