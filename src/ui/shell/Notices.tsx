import { useClock } from '../components/time';
import { engine, useEngineStatus } from '../state/engine';
import { dismissNotice, useNotices } from '../state/notices';

export function Notices() {
  const notices = useNotices((state) => state.notices);
  const clock = useClock();
  return (
    <div className="notices" aria-live="polite">
      {notices.map(({ id, text, isProblem, offer }) => (
        <div key={id} role={isProblem ? 'alert' : undefined} className={isProblem ? 'notice problem' : 'notice'}>
          <span>{clock.localiseTimes(text)}</span>
          {offer && (
            <button
              onClick={() => {
                dismissNotice(id);
                offer.run();
              }}
            >
              {offer.label}
            </button>
          )}
          <button className="quiet" aria-label="Dismiss" onClick={() => dismissNotice(id)}>
            ✕
          </button>
        </div>
      ))}
    </div>
  );
}

export function ProgressBar() {
  const progress = useEngineStatus((status) => status.progress);
  if (!progress) return null;
  return (
    <div className="notice progress">
      <span>{progress.doing}…</span>
      <progress aria-label="Progress" value={progress.done ?? 1} />
      <button onClick={() => void engine.cancel()}>Cancel</button>
    </div>
  );
}
