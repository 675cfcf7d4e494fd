import { endsOf, listEntities, type ExplainedNode, type Judgement, type Story } from '../model/chain';
import { plainTime } from '../model/time';
import { VERDICTS, type Entry } from '../model/triage';
import { counted, numeral } from '../model/words';
import { auditLines, INFERRED, type Dossier, type Exporter } from './exporter';
import { markup, type Markup } from './markup';
import { pictureOf } from './svg';

const HEAD = markup`<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Greychain report</title>
<style>
body { font: 13px/1.45 system-ui, sans-serif; color: #1c2430; max-width: 62rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
h2 { margin-top: 2em } h2, h3 { break-after: avoid } svg { max-width: 100%; height: auto; break-inside: avoid }
table { border-collapse: collapse; width: 100% } tr { break-inside: avoid } small { color: #4d5663; display: block }
th, td { text-align: left; vertical-align: top; padding: 4px 8px; border-bottom: 1px solid #d5d9df } td:first-child { white-space: nowrap }
.recovered { outline: 2px dotted #0b62c4; outline-offset: -2px } .greyed { background: #eceef1 }
@media print { body { margin: 0; max-width: none } section + section { break-before: page } }
</style>
<h1>Greychain report</h1>\n`;

const judged = ({ verdict, by, at, note }: Judgement): string =>
  `${VERDICTS[verdict]}${by && `, by ${by}`}, ${plainTime(at)}. ${note}`;

function rowOf(node: ExplainedNode, links: string[]): Markup {
  const isInferred = node.state === 'recovered';
  return markup`<tr class="${node.state}"><td>${plainTime(node.start)}${isInferred && markup`<br>to ${plainTime(node.end)}`}</td>
<td><b>${node.threat}</b> ${endsOf(node)}${node.entities.length > 0 && markup`<small>${listEntities(node)}</small>`}<small>${[...links, ...node.reasons.slice(isInferred ? 0 : 1)].join(' ')}</small></td>
<td style="white-space: nowrap">${isInferred ? INFERRED : `${counted(node.alerts, 'alert')}${node.state === 'greyed' ? ', greyed' : ''}`}${node.partlyJudged && markup`<small>${numeral(node.partlyJudged.open)} not judged</small>`}</td></tr>\n`;
}

function sectionOf(story: Story): Markup {
  const links = new Map(story.nodes.map(({ id }): [string, string[]] => [id, []]));
  for (const { to, reason } of story.edges) links.get(to)?.push(reason);
  return markup`<section><h2>${story.title}</h2>
<p>Score ${story.score.toFixed(2)}. Status: ${story.status}${story.newAlerts !== undefined && `, with ${counted(story.newAlerts, 'new alert')}`}. ${story.owner && `Owner: ${story.owner}. `}${story.judgement && judged(story.judgement)}</p>
<p>${story.account}</p>${pictureOf(story)}
<h3>Steps</h3><table><thead><tr><th>Time<th>Step and reasons<th>Evidence</thead>${story.nodes.map((node) => rowOf(node, links.get(node.id) ?? []))}</table>
${story.atRisk.length > 0 && markup`<h3>Most at risk next</h3><ul>${story.atRisk.map(({ device, reason }) => markup`<li><b>${device}</b>: ${reason}`)}</ul>`}
</section>\n`;
}

function historyOf({ at, by, summary, note, action }: Entry): Markup {
  const asJudged = (action.type === 'verdict' ? action.chains : []).map(
    ({ score, steps }) =>
      markup`<small>As judged, with a score of ${score.toFixed(2)}: ${steps.map((step) => `${step.threat} ${endsOf(step)}${step.state === 'recovered' ? ' (inferred)' : ''}`).join('; ')}</small>`,
  );
  return markup`<li>${plainTime(at)} ${by}: ${summary}. ${note}${asJudged}`;
}

function* write(dossier: Dossier): Generator<string> {
  const { audit, sources } = dossier;
  yield HEAD.text;
  for (const warning of dossier.warnings) yield markup`<p><b>${warning}</b></p>\n`.text;
  const stories = [...dossier.stories()];
  if (!stories.length) yield '<p>No chain was found.</p>\n';
  for (const story of stories) yield sectionOf(story).text;
  yield markup`<section><h2>Audit</h2>
<ul>${sources.map(({ name, format, imported, skipped, rejectedCount, assumed }) => markup`<li>${name} (${format}): ${numeral(imported)} read, ${numeral(skipped)} skipped, ${numeral(rejectedCount)} rejected. ${assumed.join(' ')}`)}
${auditLines({ ...audit, inForce: [] }).map((line) => markup`<li>${line}`)}</ul>
${audit.inForce.length > 0 && markup`<h3>Verdicts, rules and corrections in force</h3><ul>${audit.inForce.map(historyOf)}</ul>`}
</section></html>\n`.text;
}

export const html: Exporter = {
  id: 'html',
  label: 'HTML report',
  extension: 'html',
  type: 'text/html',
  takes: 'raised',
  write,
};
