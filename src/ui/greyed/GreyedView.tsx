import { useState } from 'react';
import { formatEnds } from '../../model/chain';
import { formatNumber } from '../../model/format';
import type { QueryResult } from '../../worker/api';
import { NodeDetail } from '../detail/NodeDetail';
import { NodeTags } from '../components/controls';
import { INITIAL_ROW_RANGE, VirtualTable, type TableColumn } from '../components/VirtualTable';
import { useClock } from '../components/time';
import { useDebounced } from '../components/useDebounced';
import { useEngineQuery } from '../state/engine';
import { getChangesOnLeavingList, select, useSelection } from '../state/selection';

type Row = QueryResult<'greyed'>['rows'][number];

const MOST_THREATS = 500;
/** A screenful is drawn first, and the rest a moment later. */
const FIRST_THREATS = 25;
const REST_DELAY_MS = 200;

function ThreatList({ chosen, onChoose }: { chosen?: string; onChoose: (name?: string) => void }) {
  const period = useSelection((selection) => selection.period);
  const { data: threats = [], isSuccess } = useEngineQuery('greyedThreats', [period]);
  const shown = useDebounced(isSuccess, REST_DELAY_MS) ? MOST_THREATS : FIRST_THREATS;
  const total = threats.reduce((sum, { bursts }) => sum + bursts, 0);
  return (
    <ul className="facets scroll" aria-label="Greyed threats">
      {[{ name: undefined, bursts: total }, ...threats.slice(0, shown)].map(({ name, bursts }) => (
        <li key={name ?? ''}>
          <button title={name} aria-pressed={name === chosen} onClick={() => onChoose(name)}>
            <span className="two-lines">{name ?? 'All greyed bursts'}</span> {formatNumber(bursts)}
          </button>
        </li>
      ))}
    </ul>
  );
}

export function GreyedView() {
  const { period, nodeId, marked } = useSelection();
  const [threat, setThreat] = useState<string>();
  const [range, setRange] = useState(INITIAL_ROW_RANGE);
  const page = useEngineQuery('greyed', [threat, { ...range, period }]).data;
  const clock = useClock();
  const columns: TableColumn<Row>[] = [
    { title: 'Time', width: '102px', cell: (row) => clock.formatShort(row.node.start) },
    { title: 'Threat', width: '1.25fr', cell: (row) => row.node.threat },
    { title: 'Where', width: '1fr', cell: (row) => formatEnds(row.node) },
    { title: 'Alerts', width: '66px', isNumber: true, cell: (row) => formatNumber(row.node.alerts) },
    {
      title: 'Why',
      width: '138px',
      cell: (row) =>
        (row.node.judgement ?? row.node.partlyJudged) ? (
          <NodeTags node={{ ...row.node, state: 'observed' }} />
        ) : (
          row.why
        ),
    },
  ];
  function showThreat(name?: string): void {
    if (name !== threat) select({ ...getChangesOnLeavingList(useSelection.getState()), nodeId: undefined });
    setThreat(name);
  }
  return (
    <>
      <ThreatList chosen={threat} onChoose={showThreat} />
      <div className="pane">
        <VirtualTable
          listKey={`${threat} ${period?.start}`}
          label="Greyed bursts"
          columns={columns}
          page={page}
          onWindow={setRange}
          isSelected={(row) => row.node.id === nodeId}
          getRowClass={(row) =>
            marked.nodes.includes(row.node.id) || marked.threats.includes(row.node.threat) ? 'marked' : undefined
          }
          onSelect={(row) => select({ nodeId: row.node.id, alert: undefined })}
        />
      </div>
      <aside className="side" aria-label="Details">
        <NodeDetail id={nodeId} />
      </aside>
    </>
  );
}
