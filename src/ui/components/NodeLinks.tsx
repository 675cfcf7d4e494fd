import { formatEnds, type ChainNode } from '../../model/chain';
import { formatCount } from '../../model/format';
import { NodeTags } from './controls';
import { useClock } from './time';
import { queryEngine } from '../state/engine';
import { select } from '../state/selection';

async function showNode({ id, state }: ChainNode): Promise<void> {
  const shown = { nodeId: id, alert: undefined, dialog: undefined };
  if (state === 'greyed') select({ view: 'Greyed', ...shown });
  else select({ view: 'Triage', itemId: (await queryEngine('node', id))?.itemId, ...shown });
}

/** Some of `total` bursts, each leading to where it is shown. */
export function NodeLinks({ nodes, total }: { nodes: ChainNode[]; total: number }) {
  const clock = useClock();
  return (
    <ul className="sentences">
      {nodes.map((node) => (
        <li key={node.id}>
          <button className="link" onClick={() => void showNode(node)}>
            {clock.formatFull(node.start)} {node.threat} {formatEnds(node)}
          </button>{' '}
          <NodeTags node={node} />
        </li>
      ))}
      {total > nodes.length && <li className="muted">and {formatCount(total - nodes.length, 'more burst')}</li>}
    </ul>
  );
}
