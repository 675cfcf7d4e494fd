import { useState } from 'react';
import type { Device } from '../../model/inventory';
import { formatNumber } from '../../model/format';
import type { QueryResult } from '../../worker/api';
import { SegmentedControl, EmptyState } from '../components/controls';
import { INITIAL_ROW_RANGE, VirtualTable, type TableColumn } from '../components/VirtualTable';
import { NEW_DEVICE } from '../state/draft-keys';
import { hasDeviceDrafts } from '../state/drafts';
import { useEngineQuery } from '../state/engine';
import { select, useSelection } from '../state/selection';
import { DeviceForm } from './DeviceForm';
import { DevicePage } from './DevicePage';

type Row = QueryResult<'devices'>['rows'][number];

type Filled = QueryResult<'devices'>['filled'];

const COLUMNS: (TableColumn<Row> & { fact?: keyof Filled })[] = [
  { title: 'Name', width: '1.3fr', cell: ({ name }) => name },
  { title: 'Addresses', width: 'minmax(124px, 1fr)', cell: ({ entry }) => entry.addresses.join(', ') },
  { title: 'Type', fact: 'type', width: '1.55fr', cell: ({ entry }) => entry.type },
  { title: 'System', fact: 'os', width: '1.3fr', cell: ({ entry }) => entry.os },
  { title: 'Zone', fact: 'zone', width: '0.9fr', cell: ({ entry }) => entry.zone },
  { title: 'Level', fact: 'level', width: '56px', isNumber: true, cell: ({ entry }) => entry.level },
  { title: 'Alerts', width: '76px', isNumber: true, cell: ({ alerts }) => formatNumber(alerts) },
  {
    title: 'Alerts not greyed',
    width: '146px',
    isNumber: true,
    cell: ({ ungreyedAlerts }) => (ungreyedAlerts ? formatNumber(ungreyedAlerts) : ''),
  },
];

const BLANK: Device = { site: '', names: [], addresses: [] };

export function DevicesView() {
  const device = useSelection((selection) => selection.device);
  const hasInventory = useEngineQuery('plant', []).data?.length !== 0;
  const [choice, setChoice] = useState<'listed' | 'missing' | 'contradicted'>();
  const [text, setText] = useState('');
  const [range, setRange] = useState(INITIAL_ROW_RANGE);
  const [isAdding, setAdding] = useState(() => device === undefined && hasDeviceDrafts(NEW_DEVICE));
  const which = choice ?? (hasInventory ? 'listed' : 'missing');
  const page = useEngineQuery('devices', [which, text, range]).data;
  const options = {
    listed: `Inventory (${formatNumber(page?.listed ?? 0)})`,
    missing: `Seen but not listed (${formatNumber(page?.missing ?? 0)})`,
    contradicted: `To correct (${formatNumber(page?.contradicted ?? 0)})`,
  };
  return (
    <>
      <div className="pane">
        <div className="toolbar">
          <SegmentedControl label="Which devices" value={which} options={options} onChange={setChoice} />
          <input
            aria-label="Filter the devices"
            placeholder="Name, address or range"
            value={text}
            onChange={({ target }) => setText(target.value)}
          />
          <button onClick={() => setAdding(true)}>Add a device</button>
        </div>
        <VirtualTable
          listKey={`${which} ${text}`}
          label="Devices"
          columns={COLUMNS.filter(({ fact }) => !fact || page?.filled[fact])}
          page={page}
          onWindow={setRange}
          isSelected={({ name }) => name === device}
          onSelect={({ name }) => select({ device: name })}
        />
      </div>
      <aside className="side" aria-label="Details">
        {isAdding && <DeviceForm name={NEW_DEVICE} entry={BLANK} isListed={false} onDone={() => setAdding(false)} />}
        {!isAdding && device === undefined && (
          <EmptyState>Select a device to see its chains and its habits, or to edit it.</EmptyState>
        )}
        {!isAdding && device !== undefined && <DevicePage key={device} name={device} />}
      </aside>
    </>
  );
}
