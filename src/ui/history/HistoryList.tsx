import { useState } from 'react';
import { formatEnds } from '../../model/chain';
import { useClock } from '../components/time';
import { submitCommand } from '../state/actions';
import { useEngineQuery } from '../state/engine';

interface JudgedChainProps {
  entryId: string;
  /** Its place among the chains of that verdict. */
  position: number;
  title: string;
  score: number;
}

function JudgedChain({ entryId, position, title, score }: JudgedChainProps) {
  const [isOpen, setOpen] = useState(false);
  const steps = useEngineQuery('judgedSteps', isOpen ? [entryId, position] : undefined).data ?? [];
  const clock = useClock();
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        As judged: {title} ({score.toFixed(2)})
      </summary>
      <ol>
        {steps.map((step, i) => (
          <li key={i}>
            {clock.formatShort(step.start)} {step.threat} {formatEnds(step)}{' '}
            {step.state !== 'observed' && `(${step.state})`}
          </li>
        ))}
      </ol>
    </details>
  );
}

/** What was done to a chain or a node or, without a subject, to the whole case. */
export function HistoryList({ subject }: { subject?: string }) {
  const { data: entries = [], isPlaceholderData } = useEngineQuery('history', subject === undefined ? [] : [subject]);
  const clock = useClock();
  if (!entries.length || isPlaceholderData) return null;
  return (
    <>
      {subject !== undefined && <h3>History</h3>}
      <ol className="history" aria-label="History">
        {entries.map(({ id, at, by, note, summary, chains, canUndo, isUndo }) => (
          <li key={id}>
            <div>
              <span className={canUndo || isUndo ? undefined : 'undone'}>{clock.localiseTimes(summary)}</span>
              {note && <q>{note}</q>}
              <span className="muted">
                {clock.formatFull(at)}
                {by && `, ${by}`}
              </span>
              {subject === undefined &&
                chains.map((chain, position) => (
                  <JudgedChain key={position} entryId={id} position={position} {...chain} />
                ))}
            </div>
            {canUndo && <button onClick={() => void submitCommand({ type: 'undo', entry: id })}>Undo</button>}
          </li>
        ))}
      </ol>
    </>
  );
}
