// Which diagram of a chain is shown, and which of its steps.
import { isShortChain } from '../../layout/cards';
import { listDrawnNodes, type DiagramChain, type DiagramNode } from '../../layout/diagram-chain';
import type { DiagramKind, Selection } from './selection';

/** Until the analyst chooses, a short chain shows its steps and any other its overview. */
export const chooseDiagram = (chain: DiagramChain, chosen: Selection['diagram']): DiagramKind =>
  chosen ?? (isShortChain(listDrawnNodes(chain)) ? 'graph' : 'overview');

/** The steps from or on the host or account that has been opened. Nothing, if none is opened or it has no steps here. */
export function findPartySteps({ nodes }: DiagramChain, party: Selection['party']): DiagramNode[] | undefined {
  const steps = nodes.filter(({ source, target }) => source === party || target === party);
  return steps.length ? steps : undefined;
}

/** The steps that playback has not reached yet. */
export const listUnplayedIds = ({ nodes }: DiagramChain, played: Selection['played']): Set<string> =>
  new Set(nodes.slice(played ?? nodes.length).map(({ id }) => id));
