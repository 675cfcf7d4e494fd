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

const COLUMNS: TableColumn<BaselineRow>[] = [
  { title: 'Device', width: '1.1fr', cell: ({ device }) => <DeviceLink name={device} /> },
  { title: 'Held to be normal', width: '2.4fr', cell: ({ threat }) => threat },
  { title: 'With', width: '1.6fr', cell: describePeers },
  { title: 'Days', width: '52px', isNumber: true, cell: ({ days }) => formatNumber(days) },
  { title: 'Since', width: '92px', cell: ({ since }) => since },
  { title: 'Last', width: '92px', cell: ({ last }) => last },
  { title: 'Forget', width: '68px', cell: (habit) => <ForgetButton habit={habit} /> },
];

export function MemoryView() {
  const [text, setText] = useState('');
  const [window, setWindow] = useState(INITIAL_ROW_RANGE);
  const [selected, setSelected] = useState<BaselineRow>();
  const page = useEngineQuery('baselines', [text, window]).data;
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
            onWindow={setWindow}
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
