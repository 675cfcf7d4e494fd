import { useMemo } from 'react';
import { formatCount, formatNumber } from '../../model/format';
import type { InboxItemView } from '../../worker/api';
import { useClock } from '../components/time';
import { isGroupId, selectNextAmong } from '../state/selection';

/** Up to this many steps of a chain, the list beside it says the same. */
const FEW_STEPS = 20;
const MOST_ROWS = 100;

type Nodes = InboxItemView['nodes'];

/** In the order in which they first appear. */
function groupBySignature(nodes: Nodes): Nodes[] {
  const groups = new Map<string, Nodes>(nodes.map(({ threat }) => [threat, []]));
  for (const node of nodes) if (node.state !== 'recovered') groups.get(node.threat)?.push(node);
  return [...groups.values()].filter(({ length }) => length);
}

/** What a long chain, or a row of mixed lone alerts, is made of. A signature leads to each of its steps in turn. */
export function SignatureTable({ item }: { item: InboxItemView }) {
  const clock = useClock();
  const groups = useMemo(() => groupBySignature(item.nodes), [item]);
  if (groups.length < 2 || (!isGroupId(item.id) && item.nodes.length <= FEW_STEPS)) return null;
  const shown = groups.slice(0, MOST_ROWS);
  const all = formatCount(groups.length, 'signature');
  const title = shown.length < groups.length ? `The first ${MOST_ROWS} of ${all}` : all;
  return (
    <table className="summary-table signatures" data-repeats>
      <thead>
        <tr>
          <th>{title}</th>
          <th>First</th>
          <th className="number">Steps</th>
          <th className="number">Alerts</th>
        </tr>
      </thead>
      <tbody>
        {shown.map((nodes) => (
          <tr key={nodes[0].threat}>
            <td className="wide" title={nodes[0].threat}>
              <button className="link plain" onClick={() => selectNextAmong(nodes.map(({ id }) => id))}>
                {nodes[0].threat}
              </button>
            </td>
            <td>{clock.formatShort(nodes[0].start)}</td>
            <td className="number">{formatNumber(nodes.length)}</td>
            <td className="number">{formatNumber(nodes.reduce((sum, { alerts }) => sum + alerts, 0))}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
