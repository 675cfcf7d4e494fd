// https://github.com/mitre-attack/attack-navigator/blob/master/layers/spec/v4.5/layerformat.md
import { isIcsTechnique, toParentTechniqueId } from '../catalog/techniques';
import { dropRoutine, formatEnds, type ExplainedNode } from '../model/chain';
import { formatStepName, isDismissed } from '../model/response';
import { groupBy } from '../table/groups';
import { distinct } from '../table/sets';
import { ATTACK_VERSION } from './attack-ids';
import { toJsonChunks, formatAuditLines, INFERRED_LABEL, type ExportInput, type Exporter } from './exporter';
import { describeJudgement, groupByJudgement } from './judgements';

const LEGEND = {
  observed: { label: 'Observed', color: '#e8825a' },
  inferred: { label: INFERRED_LABEL, color: '#f7e3a1' },
  dismissed: { label: 'Judged false or authorised', color: '#d5d9df' },
};

/** The score is the number of observed steps that no analyst has dismissed. */
function annotateTechnique(nodes: ExplainedNode[]) {
  const undismissed = nodes.filter((node) => !isDismissed(node));
  const score = undismissed.filter(({ state }) => state !== 'recovered').length;
  const unobserved = undismissed.length ? LEGEND.inferred : LEGEND.dismissed;
  return {
    score,
    color: (score ? LEGEND.observed : unobserved).color,
    comment: distinct(nodes.map((node) => `${formatStepName(node)} ${formatEnds(node)}`)).join('\n'),
    metadata: groupByJudgement(nodes).map(({ judgement }) => ({
      name: 'Verdict',
      value: describeJudgement(judgement),
    })),
  };
}

function writeNavigatorLayers(input: ExportInput): string[] {
  const items = [...input.items()];
  const nodes = items.flatMap((item) => dropRoutine(item.nodes));
  const byTechnique = groupBy(nodes, ({ technique }) => technique);
  const used = [...byTechnique.keys()].flatMap((id) => id ?? []);
  // Navigator hides a sub-technique unless its parent is told to show it.
  const parents = new Set(used.filter((id) => id !== toParentTechniqueId(id)).map(toParentTechniqueId));
  const ids = distinct([...used, ...parents]).sort();
  const verdicts = groupByJudgement(nodes).map(({ judgement }) => describeJudgement(judgement));
  const unmapped = nodes
    .filter(({ technique }) => !technique)
    .map((node) => `No technique: ${formatStepName(node)} ${formatEnds(node)}`);

  const title = items.length === 1 ? items[0].title : `${items.length} chains`;
  const createLayer = (name: string, domain: string, techniques: string[]) => ({
    name,
    versions: { attack: ATTACK_VERSION, navigator: '5.1.0', layer: '4.5' },
    domain,
    description: [
      ...items.map(({ account }) => account),
      ...verdicts,
      ...new Set(unmapped),
      ...formatAuditLines(input.audit),
    ].join('\n'),
    techniques: techniques.map((techniqueID) => {
      const techniqueNodes = byTechnique.get(techniqueID);
      return {
        techniqueID,
        ...(techniqueNodes && annotateTechnique(techniqueNodes)),
        showSubtechniques: parents.has(techniqueID) || undefined,
      };
    }),
    legendItems: Object.values(LEGEND),
  });
  const ics = ids.filter(isIcsTechnique);
  const enterprise = ids.filter((id) => !isIcsTechnique(id));
  if (!ics.length || !enterprise.length)
    return toJsonChunks(createLayer(title, ics.length ? 'ics-attack' : 'enterprise-attack', ids));
  // A layer has one domain. Navigator opens a list of layers as tabs, which show their names.
  return toJsonChunks([
    createLayer(`Enterprise: ${title}`, 'enterprise-attack', enterprise),
    createLayer(`ICS: ${title}`, 'ics-attack', ics),
  ]);
}

export const navigatorExporter: Exporter = {
  id: 'navigator',
  label: 'ATT&CK Navigator layers',
  extension: 'navigator.json',
  type: 'application/json',
  takes: 'top',
  write: writeNavigatorLayers,
};
