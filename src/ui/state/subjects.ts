// What a command applies to. It is always something on the screen.
import type { ChainNode } from '../../model/chain';
import type { CommandSubjects } from '../../worker/api';
import { getStepNoteKey } from './draft-keys';
import { findItemDraftKey, useDrafts } from './drafts';
import { queryEngine } from './engine';
import { fetchSelectedItem } from './selection-queries';
import { hasMarks, useSelection, type View } from './selection';

/** In a view that shows no chain, a command for a chain applies to the selected step. */
export type CommandScope = 'chain' | 'step';

const VIEWS_WITH_STEPS: View[] = ['Triage', 'Alerts', 'Greyed', 'Entity'];

export const fetchShownItem = async () => (useSelection.getState().view === 'Triage' ? fetchSelectedItem() : undefined);

/** The step whose details are shown. */
export async function fetchShownNode() {
  const { nodeId, view } = useSelection.getState();
  if (!VIEWS_WITH_STEPS.includes(view)) return undefined;
  const nodes = (await fetchShownItem())?.nodes;
  const id = nodeId ?? (nodes?.length === 1 ? nodes[0].id : undefined);
  return id === undefined ? undefined : ((await queryEngine('node', id)) ?? undefined);
}

/** The step that is shown or, in a row of one signature, its first: any of them stands for the row. */
export async function fetchRepresentativeNode(): Promise<ChainNode | undefined> {
  const nodes = (await fetchShownItem())?.nodes ?? [];
  const isOneSignature = nodes.every(({ threat }) => threat === nodes[0].threat);
  return (await fetchShownNode()) ?? (isOneSignature ? nodes.at(0) : undefined);
}

/** Whatever is marked, else the chain or the step that is shown. */
export async function fetchSubjects(scope: CommandScope): Promise<CommandSubjects> {
  const { marked, period } = useSelection.getState();
  if (scope === 'chain' && hasMarks(marked)) return { ...marked, period };
  if (marked.nodes.length) return { nodes: marked.nodes };
  const item = await fetchShownItem();
  if (item && (scope === 'chain' || (item.nodes.length === 1 && useSelection.getState().nodeId === undefined)))
    return { items: [item.id] };
  const node = await fetchShownNode();
  return node ? { nodes: [node.id] } : {};
}

/** The key of the note field that is on the screen. */
export async function fetchShownNoteKey(): Promise<string | undefined> {
  const item = await fetchShownItem();
  if (item) return findItemDraftKey(useDrafts.getState().drafts, 'note', item);
  const node = await fetchShownNode();
  return node && getStepNoteKey(node.id);
}
