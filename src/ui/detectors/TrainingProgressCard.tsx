import { useEffect, useRef } from 'react';
import { engine, useEngineStatus } from '../state/engine';
import { TrainingCurves } from './charts';
import { Leaderboard } from './Leaderboard';

export function TrainingProgressCard() {
  const training = useEngineStatus((status) => status.training);
  const card = useRef<HTMLElement>(null);
  const isTraining = training !== null;
  useEffect(() => void card.current?.scrollIntoView(), [isTraining]);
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
      {training.leaderboard && <Leaderboard rows={training.leaderboard} />}
      {training.curves && <TrainingCurves curves={training.curves} />}
    </section>
  );
}
