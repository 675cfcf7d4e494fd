import type { Tactic } from '../catalog/tactics';
import { findTacticId } from '../catalog/techniques';
import { dropRoutine, type ExplainedNode, type ChainNode, type InboxItem } from '../model/chain';
import { isDismissed } from '../model/response';
import { groupBy } from '../table/groups';

export const ATTACK_VERSION = '19';

/** The id of the node's tactic, in the domain of its technique. */
export function getTacticId({ tactic, technique }: ChainNode): string | undefined {
  return tactic && findTacticId(tactic as Tactic, technique);
}

/** The first node of each technique that alerts show and no analyst has dismissed. A tag has no way to say "inferred". */
export function listTechniques({ nodes }: InboxItem): (ExplainedNode & { technique: string })[] {
  const shown = dropRoutine(nodes).filter((node) => node.state !== 'recovered' && !isDismissed(node));
  return [...groupBy(shown, ({ technique }) => technique)].flatMap(([technique, [first]]) =>
    technique ? { ...first, technique } : [],
  );
}
