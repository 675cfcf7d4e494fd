import { useState } from 'react';
import type { Node } from '../../model/chain';
import { numeral } from '../../model/words';
import { Why } from '../detectors/Why';
import { RemoteDocument } from '../live/RemoteDocument';
import { useAnswer } from '../state/engine';
import { useSelection } from '../state/selection';
import { Fields } from './Fields';

/** A node's alerts as their files have them, one at a time. */
export function Evidence({ node }: { node: Node }) {
  const chosen = useSelection(({ alert }) => alert);
  const [at, setAt] = useState(0);
  const paged = useAnswer('evidence', chosen === undefined ? [node.id, at] : undefined);
  const single = useAnswer('sourceRow', chosen === undefined ? undefined : [chosen]);
  const { data: row, error } = chosen === undefined ? paged : single;
  if (error) return <p role="alert">{error.message}</p>;
  if (!row) return null;
  return (
    <section aria-label="Source row">
      <h3>
        {row.source}, record {numeral(row.record)}
        {chosen === undefined && node.alerts > 1 && (
          <span className="pager" data-repeats>
            <button className="quiet" aria-label="Previous row" disabled={at === 0} onClick={() => setAt(at - 1)}>
              ‹
            </button>
            {at + 1} of {numeral(node.alerts)}
            <button
              className="quiet"
              aria-label="Next row"
              disabled={at + 1 >= node.alerts}
              onClick={() => setAt(at + 1)}
            >
              ›
            </button>
          </span>
        )}
      </h3>
      {row.origin && <Why {...row.origin} />}
      {row.remote ? <RemoteDocument {...row.remote} fields={row.fields} /> : <Fields fields={row.fields} />}
    </section>
  );
}
