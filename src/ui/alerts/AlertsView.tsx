import { useState, type SyntheticEvent } from 'react';
import { NodeDetail } from '../detail/NodeDetail';
import { PivotLink } from '../components/links';
import { useEngineQuery } from '../state/engine';
import { select, useSelection } from '../state/selection';
import { AlertTable, prefetchAlerts } from './AlertTable';

const PLACEHOLDER = 'Search for a word, host, account, hash or range, as in: scan src:10.0.0.0/8 -port:22';
const HINT =
  'A term may name a field: src, dst, signature, port, severity, state, after, before, or any field of the file. raw: searches the whole row. OR, - and brackets combine terms.';

function SearchField({ search }: { search: string }) {
  const [text, setText] = useState(search);
  const [shownFor, setShownFor] = useState(search);
  if (shownFor !== search) {
    setShownFor(search);
    setText(search);
  }
  function submit(event: SyntheticEvent): void {
    event.preventDefault();
    // Asked for before the matching entities, so that both are drawn at once.
    prefetchAlerts(text);
    select({ search: text });
  }
  return (
    <form role="search" onSubmit={submit}>
      <input
        id="search"
        aria-label="Search the alerts"
        placeholder={PLACEHOLDER}
        title={HINT}
        value={text}
        onChange={({ target }) => setText(target.value)}
      />
      <button>Search</button>
    </form>
  );
}

/** The pages of what the search's words name. */
function MatchingPivots({ search }: { search: string }) {
  const pivots = useEngineQuery('matchingPivots', [search]).data ?? [];
  if (!pivots.length) return null;
  return (
    <ul className="pivots" aria-label="Matching entities">
      {pivots.map((pivot) => (
        <li key={`${pivot.type} ${pivot.value}`}>
          <span className="muted">{pivot.type}</span> <PivotLink to={pivot} />
        </li>
      ))}
    </ul>
  );
}

export function AlertsView() {
  const search = useSelection((selection) => selection.search);
  const nodeId = useSelection((selection) => selection.nodeId);
  return (
    <>
      <AlertTable label="All alerts" search={search} heading={<SearchField search={search} />}>
        <MatchingPivots search={search} />
      </AlertTable>
      <aside className="side" aria-label="Details">
        <NodeDetail id={nodeId} />
      </aside>
    </>
  );
}
