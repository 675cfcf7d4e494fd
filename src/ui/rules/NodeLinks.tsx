import { endsOf, type Node } from '../../model/chain';
import { counted } from '../../model/words';
import { NodeTags } from '../parts/controls';
import { useClock } from '../parts/time';
import { ask } from '../state/engine';
import { select } from '../state/selection';

async function showNode({ id, state }: Node): Promise<void> {
  const shown = { node: id, alert: undefined, dialog: undefined };
  if (state === 'greyed') select({ view: 'Greyed', ...shown });
  else select({ view: 'Triage', story: (await ask('node', id))?.story, ...shown });
}

/** Some of `total` bursts, each leading to where it is shown. */
export function NodeLinks({ nodes, total }: { nodes: Node[]; total: number }) {
  const clock = useClock();
  return (
    <ul className="sentences">
      {nodes.map((node) => (
        <li key={node.id}>
          <button className="link" onClick={() => void showNode(node)}>
            {clock.full(node.start)} {node.threat} {endsOf(node)}
          </button>{' '}
          <NodeTags node={node} />
        </li>
      ))}
      {total > nodes.length && <li className="muted">and {counted(total - nodes.length, 'more burst')}</li>}
    </ul>
  );
}
