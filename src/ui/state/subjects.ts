// What a command applies to. It is always something on the screen.
import type { Node, Story } from '../../model/chain';
import type { Subjects } from '../../worker/api';
import { ask } from './engine';
import { currentStory } from './reading';
import { hasMarks, useSelection, type Selection, type View } from './selection';

/** A chain's commands fall to the step where no chain is shown. */
export type Scope = 'chain' | 'step';

const VIEWS_WITH_STEPS: View[] = ['Triage', 'Alerts', 'Greyed', 'Entity'];

export const shownStory = async () => (useSelection.getState().view === 'Triage' ? currentStory() : undefined);

/** The step whose details are shown. */
export async function shownNode() {
  const { node, view } = useSelection.getState();
  if (!VIEWS_WITH_STEPS.includes(view)) return undefined;
  const nodes = (await shownStory())?.nodes;
  const id = node ?? (nodes?.length === 1 ? nodes[0].id : undefined);
  return id === undefined ? undefined : ((await ask('node', id)) ?? undefined);
}

/** The step that is shown or, in a row of one signature, its first: any of them stands for the row. */
export async function shownExample(): Promise<Node | undefined> {
  const nodes = (await shownStory())?.nodes ?? [];
  const isOneSignature = nodes.every(({ threat }) => threat === nodes[0].threat);
  return (await shownNode()) ?? (isOneSignature ? nodes.at(0) : undefined);
}

/** Whatever is marked, else the chain or the step that is shown. */
export async function subjectsFor(scope: Scope): Promise<Subjects> {
  const { marked, period } = useSelection.getState();
  if (scope === 'chain' && hasMarks(marked)) return { ...marked, period };
  if (marked.nodes.length) return { nodes: marked.nodes };
  const story = await shownStory();
  if (story && (scope === 'chain' || (story.nodes.length === 1 && useSelection.getState().node === undefined)))
    return { stories: [story.id] };
  const node = await shownNode();
  return node ? { nodes: [node.id] } : {};
}

/** Where the unsent note of a chain is kept. A chain's id changes when it gains an earlier step, and the note stays. */
export const noteKeyOf = (notes: Selection['notes'], { nodes }: Story): string => {
  const keys = nodes.flatMap(({ id, state }) => (state === 'recovered' ? [] : `c${id}`));
  return keys.find((key) => key in notes) ?? keys[0];
};

/** The key of the note field that is on the screen. */
export async function shownNoteKey(): Promise<string | undefined> {
  const story = await shownStory();
  return story ? noteKeyOf(useSelection.getState().notes, story) : (await shownNode())?.id;
}
