import { useState, type ReactNode } from 'react';
import { formatCount } from '../../model/format';
import { shortenNames } from '../../model/short-names';
import type { QueryResult } from '../../worker/api';
import { NodeTags, SeverityTag, Tag } from '../components/controls';
import { DeviceName } from '../components/DeviceName';
import { INITIAL_ROW_RANGE, VirtualTable, type TableColumn } from '../components/VirtualTable';
import { useClock } from '../components/time';
import { prefetchQuery, useEngineQuery } from '../state/engine';
import { usePreferences } from '../state/preferences';
import { select, useSelection } from '../state/selection';

type Row = QueryResult<'alerts'>['rows'][number];

interface Props {
  label: string;
  search: string;
  /** Stands beside the count. */
  heading: ReactNode;
  /** Stands above the rows. */
  children?: ReactNode;
}

/** Asks for what a table for this search will show first. */
export function prefetchAlerts(search: string): void {
  const { period } = useSelection.getState();
  prefetchQuery('alerts', search, { ...INITIAL_ROW_RANGE, period, zone: usePreferences.getState().zone });
}

/** The alerts that a search finds in the time range. */
export function AlertTable({ label, search, heading, children }: Props) {
  const { period, alert, nodeId, marked } = useSelection();
  const [range, setRange] = useState(INITIAL_ROW_RANGE);
  const clock = useClock();
  const { data: page, error } = useEngineQuery('alerts', [search, { ...range, period, zone: clock.zone }]);
  const filled = page?.filled;
  const shorten = shortenNames(page?.rows.flatMap(({ node }) => [node.source ?? '', node.target]) ?? []);
  const renderName = (name: string | null) => name && <DeviceName name={name} shown={shorten(name)} />;
  const columns: (TableColumn<Row> | false | undefined)[] = [
    { title: 'Time', width: '158px', cell: ({ time }) => clock.formatFull(time) },
    filled?.severity && {
      title: 'Severity',
      width: '82px',
      cell: ({ severity }) => <SeverityTag severity={severity} />,
    },
    { title: 'Signature', width: '2.4fr', cell: (row) => row.node.threat },
    filled?.source && { title: 'Source', width: '1.3fr', cell: (row) => renderName(row.node.source) },
    { title: 'Target', width: '1.3fr', cell: (row) => renderName(row.node.target) },
    filled?.port && { title: 'Port', width: '56px', isNumber: true, cell: ({ port }) => port || '' },
    {
      title: 'State',
      width: 'minmax(104px, 0.7fr)',
      cell: ({ node, judgement, isChained }) => (
        <>
          <NodeTags node={{ ...node, judgement, partlyJudged: undefined }} />{' '}
          {isChained && !judgement && <Tag kind="high">in a chain</Tag>}
        </>
      ),
    },
  ];
  function getRowClass({ node: { id, threat } }: Row): string | undefined {
    if (marked.nodes.includes(id) || marked.threats.includes(threat)) return 'marked';
    return id === nodeId ? 'related' : undefined;
  }
  return (
    <div className="pane" data-search={page?.search}>
      <div className="toolbar">
        {heading}
        <span role={error ? 'alert' : 'status'} className={error ? 'problem' : 'muted'}>
          {error?.message ?? (page && formatCount(page.total, 'alert'))}
        </span>
      </div>
      {children}
      <VirtualTable
        listKey={`${search} ${period?.start}`}
        label={label}
        columns={columns.filter((column) => !!column)}
        page={page}
        onWindow={setRange}
        isSelected={(row) => row.alert === alert}
        getRowClass={getRowClass}
        onSelect={(row) => select({ alert: row.alert, nodeId: row.node.id })}
      />
    </div>
  );
}
