import { useState } from 'react';
import { formatCount, formatNumber } from '../../model/format';
import { DeviceLink, EmptyState } from '../components/controls';
import { INITIAL_ROW_RANGE, VirtualTable, type TableColumn } from '../components/VirtualTable';
import { useEngineQuery } from '../state/engine';
import { CaseMemoryForm } from './CaseMemoryForm';
import { CompromisedAssets } from './CompromisedAssets';
import { describePeers, ForgetButton, type BaselineRow } from './DeviceBaselines';
import { ProposedRules } from './ProposedRules';
import { SensorWarnings } from './SensorWarnings';

/** They share one column, since many threats have no peers, and a long signature needs the room. */
function ThreatAndPeers({ baseline }: { baseline: BaselineRow }) {
  const peers = baseline.peerCount ? ` with ${describePeers(baseline)}` : '';
  return (
    <span title={baseline.threat + peers}>
      {baseline.threat}
      <span className="muted">{peers}</span>
    </span>
  );
}

const COLUMNS: TableColumn<BaselineRow>[] = [
  { title: 'Device', width: '130px', cell: ({ device }) => <DeviceLink name={device} /> },
  { title: 'Held to be normal', width: '1fr', cell: (baseline) => <ThreatAndPeers baseline={baseline} /> },
  { title: 'Days', width: '52px', isNumber: true, cell: ({ days }) => formatNumber(days) },
  { title: 'Since', width: '92px', cell: ({ since }) => since },
  { title: 'Last', width: '92px', cell: ({ last }) => last },
  { title: 'Forget', width: '68px', cell: (baseline) => <ForgetButton baseline={baseline} /> },
];

export function MemoryView() {
  const [text, setText] = useState('');
  const [rowRange, setRowRange] = useState(INITIAL_ROW_RANGE);
  const [selected, setSelected] = useState<BaselineRow>();
  const page = useEngineQuery('baselines', [text, rowRange]).data;
  return (
    <>
      <div className="pane">
        <div className="toolbar">
          <input
            aria-label="Filter the habits"
            placeholder="Filter by device or signature"
            value={text}
            onChange={({ target }) => setText(target.value)}
          />
          <span className="muted">{page && formatCount(page.total, 'habit')}</span>
        </div>
        {page?.total === 0 && !text ? (
          <EmptyState>Nothing is held to be normal yet. A habit takes three occasions.</EmptyState>
        ) : (
          <VirtualTable
            key={text}
            label="Habits"
            columns={COLUMNS}
            page={page}
            onWindow={setRowRange}
            isSelected={({ device, threat }) => device === selected?.device && threat === selected.threat}
            onSelect={setSelected}
          />
        )}
      </div>
      <aside className="side" aria-label="Details">
        <div className="detail scroll" tabIndex={0}>
          <CaseMemoryForm />
          <SensorWarnings />
          <CompromisedAssets />
          <ProposedRules />
        </div>
      </aside>
    </>
  );
}
