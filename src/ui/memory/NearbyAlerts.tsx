import { formatEnds, type ChainNode } from '../../model/chain';
import { useClock } from '../components/time';
import { select } from '../state/selection';
import { TruncatedList } from './TruncatedList';

const SHOWN_AT_FIRST = 4;

/** Habitual alerts that are kept in view because they may belong to a chain. */
export function NearbyAlerts({ nodes }: { nodes: ChainNode[] }) {
  const clock = useClock();
  if (!nodes.length) return null;
  return (
    <>
      <h3>Nearby, and may belong to it</h3>
      <p className="muted">
        These look routine, but so can an attacker’s steps. The chain’s verdict does not cover them.
      </p>
      <TruncatedList label="Nearby alerts" limit={SHOWN_AT_FIRST}>
        {nodes.map((node) => (
          <li key={node.id}>
            <button className="link" onClick={() => select({ nodeId: node.id, alert: undefined })}>
              {node.threat}
            </button>{' '}
            <span className="muted">
              {formatEnds(node)}, {clock.formatShort(node.start)}
            </span>
          </li>
        ))}
      </TruncatedList>
    </>
  );
}
