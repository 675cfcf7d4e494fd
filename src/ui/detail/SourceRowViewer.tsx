import { useState } from 'react';
import type { ChainNode } from '../../model/chain';
import { formatNumber } from '../../model/format';
import { PredictionReasons } from '../detectors/PredictionReasons';
import { RemoteDocument } from '../live/RemoteDocument';
import { useEngineQuery } from '../state/engine';
import { useSelection } from '../state/selection';
import { FieldList } from './FieldList';

/** A node's alerts as their files have them, one at a time. */
export function SourceRowViewer({ node }: { node: ChainNode }) {
  const chosen = useSelection(({ alert }) => alert);
  const [at, setAt] = useState(0);
  const paged = useEngineQuery('evidence', chosen === undefined ? [node.id, at] : undefined);
  const single = useEngineQuery('sourceRow', chosen === undefined ? undefined : [chosen]);
  const { data: row, error } = chosen === undefined ? paged : single;
  if (error) return <p role="alert">{error.message}</p>;
  if (!row) return null;
  return (
    <section aria-label="Source row">
      <h3>
        {row.source}, record {formatNumber(row.record)}
        {chosen === undefined && node.alerts > 1 && (
          <span className="pager" data-repeats>
            <button className="quiet" aria-label="Previous row" disabled={at === 0} onClick={() => setAt(at - 1)}>
              ‹
            </button>
            {at + 1} of {formatNumber(node.alerts)}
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
      {row.origin && <PredictionReasons {...row.origin} />}
      {row.remote ? <RemoteDocument {...row.remote} fields={row.fields} /> : <FieldList fields={row.fields} />}
    </section>
  );
}
