import { useEffect, useRef } from 'react';
import { engine, useStatus } from '../state/engine';
import { Curves } from './Curves';
import { Leaderboard } from './Leaderboard';

export function Training() {
  const training = useStatus((status) => status.training);
  const card = useRef<HTMLElement>(null);
  const isOn = training !== null;
  useEffect(() => void card.current?.scrollIntoView(), [isOn]);
  if (!training) return null;
  return (
    <section ref={card} className="card" aria-label="Training">
      <div className="row">
        <h2>{training.doing}…</h2>
        <span className="spacer" />
        <progress aria-label="Share of the budget used" value={training.done ?? 0} />
        <button onClick={() => void engine.cancelTraining()}>Cancel</button>
      </div>
      <p className="muted">You can go on working in the other views.</p>
      {training.leaderboard && <Leaderboard greyReasons={training.leaderboard} />}
      {training.curves && <Curves curves={training.curves} />}
    </section>
  );
}
