import { dropRoutine, type ChainEdge, type ExplainedNode, type InboxItem } from '../model/chain';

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
