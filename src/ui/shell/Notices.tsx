import { useClock } from '../components/time';
import { engine, useEngineStatus } from '../state/engine';
import { dismissNotice, useNotices, type Notice } from '../state/notices';

function NoticeLine({ notice: { id, text, isProblem, offer } }: { notice: Notice }) {
  const clock = useClock();
  function acceptOffer(): void {
    dismissNotice(id);
    offer?.run();
  }
  return (
    <div role={isProblem ? 'alert' : undefined} className={isProblem ? 'notice problem' : 'notice passing'}>
      <span>{clock.localiseTimes(text)}</span>
      {offer && <button onClick={acceptOffer}>{offer.label}</button>}
      <button className="quiet" aria-label="Dismiss" onClick={() => dismissNotice(id)}>
        ✕
      </button>
    </div>
  );
}

/** A passing notice lies over the end of the status line. Problems stay, so they take room of their own below it. */
export function Notices() {
  const notices = useNotices((state) => state.notices);
  const renderNotices = (areProblems: boolean) =>
    notices
      .filter(({ isProblem = false }) => isProblem === areProblems)
      .map((notice) => <NoticeLine key={notice.id} notice={notice} />);
  return (
    <div className="notices" aria-live="polite">
      {renderNotices(false)}
      <div className="problems">{renderNotices(true)}</div>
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
