// https://github.com/mitre-attack/attack-navigator/blob/master/layers/spec/v4.5/layerformat.md
import { isIcsTechnique, parentId } from '../catalog/techniques';
import { endsOf, type ExplainedNode } from '../model/chain';
import { isDismissed } from '../model/response';
import { groupBy } from '../table/groups';
import { distinct } from '../table/sets';
import { ATTACK_VERSION } from './attack-ids';
import { asJson, auditLines, INFERRED, markedName, type Dossier, type Exporter } from './exporter';
import { describeJudgement, groupByJudgement } from './judgements';

const LEGEND = {
  observed: { label: 'Observed', color: '#e8825a' },
  inferred: { label: INFERRED, color: '#f7e3a1' },
  dismissed: { label: 'Judged false or authorised', color: '#d5d9df' },
};

/** The score is the number of observed steps that no analyst has dismissed. */
function annotate(nodes: ExplainedNode[]) {
  const standing = nodes.filter((node) => !isDismissed(node));
  const score = standing.filter(({ state }) => state !== 'recovered').length;
  const unobserved = standing.length ? LEGEND.inferred : LEGEND.dismissed;
  return {
    score,
    color: (score ? LEGEND.observed : unobserved).color,
    comment: distinct(nodes.map((node) => `${markedName(node)} ${endsOf(node)}`)).join('\n'),
    metadata: groupByJudgement(nodes).map(({ judgement }) => ({
      name: 'Verdict',
      value: describeJudgement(judgement),
    })),
  };
}

function write(dossier: Dossier): string[] {
  const stories = [...dossier.stories()];
  const nodes = stories.flatMap((story) => story.nodes);
  const byTechnique = groupBy(nodes, ({ technique }) => technique);
  const used = [...byTechnique.keys()].flatMap((id) => id ?? []);
  // Navigator hides a sub-technique unless its parent is told to show it.
  const parents = new Set(used.filter((id) => id !== parentId(id)).map(parentId));
  const ids = distinct([...used, ...parents]).sort();
  const verdicts = groupByJudgement(nodes).map(({ judgement }) => describeJudgement(judgement));
  const unmapped = nodes
    .filter(({ technique }) => !technique)
    .map((node) => `No technique: ${markedName(node)} ${endsOf(node)}`);

  const layerOf = (domain: string, techniques: string[]) => ({
    name: stories.length === 1 ? stories[0].title : `${stories.length} chains`,
    versions: { attack: ATTACK_VERSION, navigator: '5.1.0', layer: '4.5' },
    domain,
    description: [
      ...stories.map(({ account }) => account),
      ...verdicts,
      ...new Set(unmapped),
      ...auditLines(dossier.audit),
    ].join('\n'),
    techniques: techniques.map((techniqueID) => {
      const own = byTechnique.get(techniqueID);
      return { techniqueID, ...(own && annotate(own)), showSubtechniques: parents.has(techniqueID) || undefined };
    }),
    legendItems: Object.values(LEGEND),
  });
  // A layer has one domain. Navigator opens a list of layers as several tabs.
  const [ics, enterprise] = [ids.filter(isIcsTechnique), ids.filter((id) => !isIcsTechnique(id))];
  const layers = [layerOf('enterprise-attack', enterprise), layerOf('ics-attack', ics)];
  return asJson(ics.length && enterprise.length ? layers : layers[ics.length ? 1 : 0]);
}

export const navigator: Exporter = {
  id: 'navigator',
  label: 'ATT&CK Navigator layers',
  extension: 'navigator.json',
  type: 'application/json',
  takes: 'top',
  write,
};
