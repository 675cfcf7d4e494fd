import { dropRoutine, type ChainEdge, type ExplainedNode, type InboxItem } from '../model/chain';
import { formatStepName, isDismissed } from '../model/response';

export type DiagramNode = Omit<ExplainedNode, 'reasons'>;
export type DiagramEdge = Omit<ChainEdge, 'reason'>;

/** What the diagrams need of a chain or a row of lone alerts. */
export interface DiagramChain extends Pick<InboxItem, 'victims' | 'origins'> {
  nodes: DiagramNode[];
  /** Its steps in earlier cases, which come before the others. */
  earlierNodes?: DiagramNode[];
  edges: DiagramEdge[];
}

/** Routine steps have no victim, and so no place in a picture of who was hit. */
export const listDrawnNodes = ({ earlierNodes = [], nodes }: DiagramChain): DiagramNode[] =>
  dropRoutine([...earlierNodes, ...nodes]);

/** A step that was judged false or authorised is drawn as a greyed one, with its verdict before its name. */
export function greyDismissedSteps<T extends DiagramChain>(chain: T): T {
  const nodes = chain.nodes.map((node): DiagramNode => {
    if (!isDismissed(node)) return node;
    const kind = node.kind && formatStepName({ ...node, threat: node.kind });
    return { ...node, state: 'greyed', severity: 'unknown', threat: formatStepName(node), kind };
  });
  return { ...chain, nodes };
}
