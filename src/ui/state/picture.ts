// Which picture of a chain is shown, and which of its steps.
import { isShort } from '../../layout/cards';
import type { ExplainedNode, Story } from '../../model/chain';
import type { PictureKind, Selection } from './selection';

/** Until the analyst chooses, a short chain shows its steps and any other its overview. */
export const choosePicture = (story: Story, chosen: Selection['picture']): PictureKind =>
  chosen ?? (isShort(story.nodes) ? 'graph' : 'overview');

/** The steps from or on the host or account that has been opened. All of them, if there is none or it has left the chain. */
export function narrowSteps({ nodes }: Story, party: Selection['party']): ExplainedNode[] {
  const own = nodes.filter(({ source, target }) => source === party || target === party);
  return own.length ? own : nodes;
}
