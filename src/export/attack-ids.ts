import { v5 as namedUuid } from 'uuid';
import type { Tactic } from '../catalog/tactics';
import { findTacticId } from '../catalog/techniques';
import type { ExplainedNode, ChainNode, InboxItem } from '../model/chain';
import { isDismissed } from '../model/response';
import { groupBy } from '../table/groups';

const NAMESPACE = '6f1d3c0e-52a7-4b7c-9d0a-8e6b1c2f7a45';

export const ATTACK_VERSION = '19';

/** The same content gives the same id, so that an export is repeatable. */
export const createStableUuid = (...parts: (string | number)[]): string => namedUuid(JSON.stringify(parts), NAMESPACE);

/** The id of the node's tactic, in the domain of its technique. */
export function getTacticId({ tactic, technique }: ChainNode): string | undefined {
  return tactic && findTacticId(tactic as Tactic, technique);
}

/** The first node of each technique that alerts show and no analyst has dismissed. A bare tag cannot say "inferred". */
export function listTechniques({ nodes }: InboxItem): (ExplainedNode & { technique: string })[] {
  const shown = nodes.filter((node) => node.state !== 'recovered' && !isDismissed(node));
  return [...groupBy(shown, ({ technique }) => technique)].flatMap(([technique, [first]]) =>
    technique ? { ...first, technique } : [],
  );
}
