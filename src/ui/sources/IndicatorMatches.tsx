import { counted } from '../../model/words';
import { NodeLinks } from '../rules/NodeLinks';
import { useAnswer } from '../state/engine';
import { describeMatches } from '../state/indicators';

/** A listed value stays text: it is never a link. */
export function IndicatorMatches({ list }: { list: string }) {
  const found = useAnswer('indicatorMatches', [list]).data;
  if (!found) return null;
  if (!found.count) return <p className="muted">{describeMatches(found)}</p>;
  return (
    <details open={found.count <= 10}>
      <summary className={found.dismissed ? 'problem' : undefined}>{describeMatches(found)}</summary>
      <ul className="sentences" aria-label="Matches">
        {found.indicators.map(({ value, alerts, bursts, nodes }) => (
          <li key={value}>
            <code>{value}</code> in {counted(alerts, 'alert')}
            <NodeLinks nodes={nodes} total={bursts} />
          </li>
        ))}
        {found.count > found.indicators.length && (
          <li>and {counted(found.count - found.indicators.length, 'more indicator')}, all in the JSON report</li>
        )}
      </ul>
    </details>
  );
}
