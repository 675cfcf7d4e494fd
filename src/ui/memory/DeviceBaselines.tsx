import { formatCount, formatList } from '../../model/format';
import type { QueryResult } from '../../worker/api';
import { submitCommand } from '../state/actions';
import { useEngineQuery } from '../state/engine';
import { TruncatedList } from './TruncatedList';

export type BaselineRow = QueryResult<'deviceBaselines'>[number];

const SHOWN_AT_FIRST = 8;

export const describePeers = ({ peers, peerCount }: BaselineRow): string =>
  peerCount > peers.length ? `${peers[0]} and ${formatCount(peerCount - 1, 'other')}` : formatList(peers);

export function ForgetButton({ baseline: { ref, device, threat } }: { baseline: BaselineRow }) {
  return (
    <button
      className="link"
      aria-label={`Forget ${threat} on ${device}`}
      onClick={() => void submitCommand({ type: 'forget', device: ref, threat })}
    >
      Forget
    </button>
  );
}

/** What the site's memory holds to be normal on one device. */
export function DeviceBaselines({ name }: { name: string }) {
  const { data: baselines = [], isPlaceholderData } = useEngineQuery('deviceBaselines', [name]);
  if (!baselines.length || isPlaceholderData) return null;
  return (
    <>
      <h3>
        Held to be normal here
        <button className="link" onClick={() => void submitCommand({ type: 'forget', device: baselines[0].ref })}>
          Forget all
        </button>
      </h3>
      <TruncatedList label="Habits" limit={SHOWN_AT_FIRST}>
        {baselines.map((baseline) => (
          <li key={baseline.threat}>
            {baseline.threat}{' '}
            <span className="muted">
              {baseline.peerCount > 0 && `with ${describePeers(baseline)}, `}on {formatCount(baseline.days, 'day')}{' '}
              since {baseline.since}
            </span>{' '}
            <ForgetButton baseline={baseline} />
          </li>
        ))}
      </TruncatedList>
    </>
  );
}
