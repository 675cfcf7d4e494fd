import { useState } from 'react';
import type { ContainmentMeasure, MeasureCompletion } from '../../model/response';
import { formatNumber } from '../../model/format';
import { Tag } from '../components/controls';
import { Sentence, useClock } from '../components/time';
import { submitCommand } from '../state/actions';
import { useEngineQuery } from '../state/engine';
import './response.css';

const MORE_AT_ONCE = 50;

function MeasureItem({ itemId, measure }: { itemId: string; measure: ContainmentMeasure }) {
  const clock = useClock();
  const { id, type, title, reason, cutOff, needsOwner, done, lapsed } = measure;
  const describeAuthorAndTime = ({ by, at }: MeasureCompletion): string =>
    `${by && `by ${by} `}at ${clock.formatShort(at)}`;
  const toggle = (): void =>
    void submitCommand(done ? { type: 'undo', entry: done.entry } : { type: 'contain', item: itemId, measure: id });
  return (
    <li>
      <label className="check">
        <input type="checkbox" checked={done !== undefined} onChange={toggle} />
        <b>{title}</b>
        {needsOwner && type !== 'consult' && !done && <Tag kind="medium">ask the process owner first</Tag>}
      </label>
      {lapsed && (
        <p className="problem">Ticked off {describeAuthorAndTime(lapsed)}, but alerts show it active since.</p>
      )}
      {done ? (
        <p className="muted">Done {describeAuthorAndTime(done)}.</p>
      ) : (
        <>
          <p>
            <Sentence text={reason} />
          </p>
          <p className="muted">{cutOff}</p>
        </>
      )}
    </li>
  );
}

/** Give it the chain's id as its key, so that each chain starts with `shown` open measures. */
export function ContainmentChecklist({ itemId, shown }: { itemId: string; shown: number }) {
  const [limit, setLimit] = useState(shown);
  const response = useEngineQuery('response', [itemId, limit]).data;
  if (!response) return null;
  const { measures, total, done, isDismissed, awaitsVerdict } = response;
  const hidden = total - measures.length;
  return (
    <>
      <h3>Contain first{total > 0 && `: ${formatNumber(done)} of ${formatNumber(total)} done`}</h3>
      {awaitsVerdict && (
        <p className="muted">
          Most lone alerts are false, so check these first. Once you confirm or escalate them, the list says what to cut
          off.
        </p>
      )}
      {total ? (
        <ol className="measures" aria-label="Contain first">
          {measures.map((measure) => (
            <MeasureItem key={measure.id} itemId={itemId} measure={measure} />
          ))}
        </ol>
      ) : (
        <p className="muted">
          {isDismissed
            ? 'Nothing: it was judged to be no attack.'
            : 'Its alerts point to nothing to isolate, reset or block.'}
        </p>
      )}
      {hidden > 0 && (
        <p>
          <button className="link" onClick={() => setLimit(limit + MORE_AT_ONCE)}>
            Show {hidden > MORE_AT_ONCE && `${MORE_AT_ONCE} of `}the other {formatNumber(hidden)}
          </button>
        </p>
      )}
    </>
  );
}
