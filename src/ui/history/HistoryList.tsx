import { formatEnds } from '../../model/chain';
import { useClock } from '../components/time';
import { submitCommand } from '../state/actions';
import { useEngineQuery } from '../state/engine';

/** What was done to a chain or a node or, without a subject, to the whole case. */
export function HistoryList({ subject }: { subject?: string }) {
  const lines = useEngineQuery('history', subject === undefined ? [] : [subject]).data ?? [];
  const clock = useClock();
  if (!lines.length) return null;
  return (
    <>
      {subject !== undefined && <h3>History</h3>}
      <ol className="history" aria-label="History">
        {lines.map(({ id, at, by, note, summary, chains, canUndo, isUndo }) => (
          <li key={id}>
            <div>
              <span className={canUndo || isUndo ? undefined : 'undone'}>{clock.localiseTimes(summary)}</span>
              {note && <q>{note}</q>}
              <span className="muted">
                {clock.formatFull(at)}
                {by && `, ${by}`}
              </span>
              {subject === undefined &&
                chains.slice(0, 20).map(({ title, score, steps }, i) => (
                  <details key={i}>
                    <summary>
                      As judged: {title} ({score.toFixed(2)})
                    </summary>
                    <ol>
                      {steps.slice(0, 200).map((step, j) => (
                        <li key={j}>
                          {clock.formatShort(step.start)} {step.threat} {formatEnds(step)}{' '}
                          {step.state !== 'observed' && `(${step.state})`}
                        </li>
                      ))}
                    </ol>
                  </details>
                ))}
            </div>
            {canUndo && <button onClick={() => void submitCommand({ type: 'undo', entry: id })}>Undo</button>}
          </li>
        ))}
      </ol>
    </>
  );
}
