import { useState } from 'react';
import { counted, listed } from '../../model/words';
import type { QueryResult } from '../../worker/api';
import { record } from '../state/actions';
import { useAnswer } from '../state/engine';

export type Habit = QueryResult<'deviceHabits'>[number];

const SHOWN_AT_FIRST = 8;

export const describePeers = ({ peers, peerCount }: Habit): string =>
  peerCount > peers.length ? `${peers[0]} and ${counted(peerCount - 1, 'other')}` : listed(peers);

export function ForgetButton({ habit: { ref, device, threat } }: { habit: Habit }) {
  return (
    <button
      className="link"
      aria-label={`Forget ${threat} on ${device}`}
      onClick={() => void record({ type: 'forget', device: ref, threat })}
    >
      Forget
    </button>
  );
}

/** What the site's memory holds to be normal on one device. */
export function DeviceHabits({ name }: { name: string }) {
  const { data: habits = [], isPlaceholderData } = useAnswer('deviceHabits', [name]);
  const [showsAll, setShowsAll] = useState(false);
  if (!habits.length || isPlaceholderData) return null;
  const shown = showsAll ? habits : habits.slice(0, SHOWN_AT_FIRST);
  return (
    <>
      <h3>
        Held to be normal here
        <button className="link" onClick={() => void record({ type: 'forget', device: habits[0].ref })}>
          Forget all
        </button>
      </h3>
      <ul className="sentences" aria-label="Habits">
        {shown.map((habit) => (
          <li key={habit.threat}>
            {habit.threat}{' '}
            <span className="muted">
              {habit.peerCount > 0 && `with ${describePeers(habit)}, `}on {counted(habit.days, 'day')} since{' '}
              {habit.since}
            </span>{' '}
            <ForgetButton habit={habit} />
          </li>
        ))}
      </ul>
      {shown.length < habits.length && (
        <button className="link" onClick={() => setShowsAll(true)}>
          Show all {habits.length}
        </button>
      )}
    </>
  );
}
