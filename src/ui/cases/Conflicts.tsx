import { useEffect } from 'react';
import { formatCount } from '../../model/format';
import { closeDialog, Dialog } from '../components/Dialog';
import { useClock } from '../components/time';
import { NodeLinks } from '../components/NodeLinks';
import { submitCommand } from '../state/actions';
import { useEngineQuery } from '../state/engine';
import { select } from '../state/selection';

export function ConflictBanner() {
  const total = useEngineQuery('conflicts', []).data?.total;
  if (!total) return null;
  return (
    <div className="banner" role="status">
      The merged copies disagree on {formatCount(total, 'verdict')}. Those alerts stay open until someone decides.
      <button onClick={() => select({ dialog: { type: 'conflicts' } })}>Decide</button>
    </div>
  );
}

export function ConflictsDialog() {
  const { data: conflicts, isFetching } = useEngineQuery('conflicts', []);
  const clock = useClock();
  const isDone = conflicts?.total === 0 && !isFetching;
  useEffect(() => {
    if (isDone) closeDialog();
  }, [isDone]);
  if (!conflicts?.total) return null;
  return (
    <Dialog title="Conflicting verdicts" size="wide">
      <p className="muted">Each was given without knowledge of the other. History keeps both, and your decision.</p>
      {conflicts.shown.map(({ id, alerts, bursts, nodes, sides }) => (
        <section key={id} className="card" aria-label={`Conflict on ${nodes[0].threat}`}>
          <h3>{formatCount(alerts, 'alert')}</h3>
          <NodeLinks nodes={nodes} total={bursts} />
          <ol className="history">
            {sides.map(({ entry, verdict, by, at, note, summary }) => (
              <li key={entry}>
                <div>
                  <span>{clock.localiseTimes(summary)}</span>
                  {note && <q>{note}</q>}
                  <span className="muted">
                    {clock.formatFull(at)}
                    {by && `, ${by}`}
                  </span>
                </div>
                <button onClick={() => void submitCommand({ type: 'settle', conflict: id, entry }, note)}>
                  Keep “{verdict}”
                </button>
              </li>
            ))}
          </ol>
        </section>
      ))}
      {conflicts.total > conflicts.shown.length && (
        <p className="muted">{formatCount(conflicts.total - conflicts.shown.length, 'more follows', 'more follow')}.</p>
      )}
    </Dialog>
  );
}
