import { useState } from 'react';
import { counted } from '../../model/words';
import type { QueryResult } from '../../worker/api';
import { NodeDetail } from '../detail/NodeDetail';
import { NodeTags, Tag } from '../parts/controls';
import { FIRST_WINDOW, Table, type Column } from '../parts/Table';
import { useClock } from '../parts/time';
import { useAnswer } from '../state/engine';
import { select, useSelection } from '../state/selection';

type Row = QueryResult<'alerts'>['rows'][number];

const HINT =
  'Words, 10.0.0.0/8, src: dst: device: signature: port: severity: state: after: before:, any original field, or raw:';

function SearchField({ search }: { search: string }) {
  const [text, setText] = useState(search);
  const [shownFor, setShownFor] = useState(search);
  if (shownFor !== search) {
    setShownFor(search);
    setText(search);
  }
  return (
    <form role="search" onSubmit={(event) => (event.preventDefault(), select({ search: text }))}>
      <input
        id="search"
        aria-label="Search the alerts"
        placeholder={HINT}
        title={HINT}
        value={text}
        onChange={({ target }) => setText(target.value)}
      />
      <button>Search</button>
    </form>
  );
}

export function AlertsView() {
  const { search, period, alert, node, marked } = useSelection();
  const [window, setWindow] = useState(FIRST_WINDOW);
  const { data: page, error } = useAnswer('alerts', [search, { ...window, period }]);
  const clock = useClock();
  const columns: Column<Row>[] = [
    { title: 'Time', width: '158px', cell: ({ time }) => clock.full(time) },
    { title: 'Severity', width: '82px', cell: ({ severity }) => severity !== 'unknown' && <Tag kind={severity} /> },
    { title: 'Signature', width: '3fr', cell: (row) => row.node.threat },
    { title: 'Source', width: '1.2fr', cell: (row) => row.node.source },
    { title: 'Target', width: '1.2fr', cell: (row) => row.node.target },
    { title: 'Port', width: '54px', isNumber: true, cell: ({ port }) => port || '' },
    {
      title: 'State',
      width: '110px',
      cell: ({ node, judgement }) => <NodeTags node={{ ...node, judgement, partlyJudged: undefined }} />,
    },
  ];
  return (
    <>
      <div className="pane" data-search={page?.search}>
        <div className="toolbar">
          <SearchField search={search} />
          <span role={error ? 'alert' : 'status'} className={error ? 'problem' : 'muted'}>
            {error?.message ?? (page && counted(page.total, 'alert'))}
          </span>
        </div>
        <Table
          key={`${search} ${period?.start}`}
          label="All alerts"
          columns={columns}
          page={page}
          onWindow={setWindow}
          isSelected={(row) => row.alert === alert}
          classOf={(row) =>
            marked.nodes.includes(row.node.id) || marked.threats.includes(row.node.threat)
              ? 'marked'
              : row.node.id === node
                ? 'related'
                : undefined
          }
          onSelect={(row) => select({ alert: row.alert, node: row.node.id })}
        />
      </div>
      <aside className="side" aria-label="Details">
        <NodeDetail id={node} />
      </aside>
    </>
  );
}
