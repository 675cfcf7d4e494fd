import { useState } from 'react';
import { formatCount, formatList } from '../../model/format';
import type { QueryResult } from '../../worker/api';
import { submitCommand } from '../state/actions';
import { useEngineQuery } from '../state/engine';

export type BaselineRow = QueryResult<'deviceBaselines'>[number];

const SHOWN_AT_FIRST = 8;

export const describePeers = ({ peers, peerCount }: BaselineRow): string =>
  peerCount > peers.length ? `${peers[0]} and ${formatCount(peerCount - 1, 'other')}` : formatList(peers);

export function ForgetButton({ habit: { ref, device, threat } }: { habit: BaselineRow }) {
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
  const [showsAll, setShowsAll] = useState(false);
  if (!baselines.length || isPlaceholderData) return null;
  const shown = showsAll ? baselines : baselines.slice(0, SHOWN_AT_FIRST);
  return (
    <>
      <h3>
        Held to be normal here
        <button className="link" onClick={() => void submitCommand({ type: 'forget', device: baselines[0].ref })}>
          Forget all
        </button>
      </h3>
      <ul className="sentences" aria-label="Habits">
        {shown.map((habit) => (
          <li key={habit.threat}>
            {habit.threat}{' '}
            <span className="muted">
              {habit.peerCount > 0 && `with ${describePeers(habit)}, `}on {formatCount(habit.days, 'day')} since{' '}
              {habit.since}
            </span>{' '}
            <ForgetButton habit={habit} />
          </li>
        ))}
      </ul>
      {shown.length < baselines.length && (
        <button className="link" onClick={() => setShowsAll(true)}>
          Show all {baselines.length}
        </button>
      )}
    </>
  );
}
