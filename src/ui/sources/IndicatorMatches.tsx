import { formatCount } from '../../model/format';
import { NodeLinks } from '../components/NodeLinks';
import { useEngineQuery } from '../state/engine';
import { describeMatches } from '../state/indicators';

/** A listed value stays text: it is never a link. */
export function IndicatorMatches({ list }: { list: string }) {
  const found = useEngineQuery('indicatorMatches', [list]).data;
  if (!found) return null;
  if (!found.count) return <p className="muted">{describeMatches(found)}</p>;
  return (
    <details open={found.count <= 10}>
      <summary className={found.dismissed ? 'problem' : undefined}>{describeMatches(found)}</summary>
      <ul className="sentences" aria-label="Matches">
        {found.indicators.map(({ value, alerts, bursts, nodes }) => (
          <li key={value}>
            <code>{value}</code> in {formatCount(alerts, 'alert')}
            <NodeLinks nodes={nodes} total={bursts} />
          </li>
        ))}
        {found.count > found.indicators.length && (
          <li>and {formatCount(found.count - found.indicators.length, 'more indicator')}, all in the JSON report</li>
        )}
      </ul>
    </details>
  );
}
