import { useState } from 'react';
import type { Measure, Tick } from '../../model/response';
import { numeral } from '../../model/words';
import { Tag } from '../parts/controls';
import { useClock } from '../parts/time';
import { record } from '../state/actions';
import { useAnswer } from '../state/engine';
import './response.css';

const MORE_AT_ONCE = 50;

function MeasureItem({ story, measure }: { story: string; measure: Measure }) {
  const clock = useClock();
  const { id, type, title, reason, cutOff, needsOwner, done, lapsed } = measure;
  const sign = ({ by, at }: Tick): string => `${by && `by ${by} `}at ${clock.short(at)}`;
  const toggle = (): void =>
    void record(done ? { type: 'undo', entry: done.entry } : { type: 'contain', story, measure: id });
  return (
    <li>
      <label className="check">
        <input type="checkbox" checked={done !== undefined} onChange={toggle} />
        <b>{title}</b>
        {needsOwner && type !== 'consult' && !done && <Tag kind="medium">ask the process owner first</Tag>}
      </label>
      {lapsed && <p className="problem">Ticked off {sign(lapsed)}, but alerts show it active since.</p>}
      {done ? (
        <p className="muted">Done {sign(done)}.</p>
      ) : (
        <>
          <p>{clock.prose(reason)}</p>
          <p className="muted">{cutOff}</p>
        </>
      )}
    </li>
  );
}

/** Give it the chain's id as its key, so that each chain starts with `shown` measures. */
export function ContainFirst({ story, shown }: { story: string; shown: number }) {
  const [limit, setLimit] = useState(shown);
  const response = useAnswer('response', [story, limit]).data;
  if (!response) return null;
  const { measures, total, done, isDismissed } = response;
  const hidden = total - measures.length;
  return (
    <>
      <h3>Contain first{total > 0 && `: ${numeral(done)} of ${numeral(total)} done`}</h3>
      {total ? (
        <ol className="measures" aria-label="Contain first">
          {measures.map((measure) => (
            <MeasureItem key={measure.id} story={story} measure={measure} />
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
            Show {hidden > MORE_AT_ONCE && `${MORE_AT_ONCE} of `}the other {numeral(hidden)}
          </button>
        </p>
      )}
    </>
  );
}
