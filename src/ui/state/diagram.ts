// Which diagram of a chain is shown, and which of its steps.
import { isShortChain } from '../../layout/cards';
import type { ExplainedNode, InboxItem } from '../../model/chain';
import type { DiagramKind, Selection } from './selection';

/** Until the analyst chooses, a short chain shows its steps and any other its overview. */
export const chooseDiagram = (item: InboxItem, chosen: Selection['diagram']): DiagramKind =>
  chosen ?? (isShortChain(item.nodes) ? 'graph' : 'overview');

/** The steps from or on the host or account that has been opened. All of them, if there is none or it has left the chain. */
export function filterStepsByParty({ nodes }: InboxItem, party: Selection['party']): ExplainedNode[] {
  const own = nodes.filter(({ source, target }) => source === party || target === party);
  return own.length ? own : nodes;
}
