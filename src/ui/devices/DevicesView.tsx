import { useState } from 'react';
import type { Device } from '../../model/inventory';
import { numeral } from '../../model/words';
import type { QueryResult } from '../../worker/api';
import { Choice, Empty } from '../parts/controls';
import { FIRST_WINDOW, Table, type Column } from '../parts/Table';
import { useAnswer } from '../state/engine';
import { select, useSelection } from '../state/selection';
import { DeviceForm } from './DeviceForm';
import { DevicePage } from './DevicePage';

type Row = QueryResult<'devices'>['rows'][number];

const COLUMNS: Column<Row>[] = [
  { title: 'Name', width: '1.3fr', cell: ({ name }) => name },
  { title: 'Addresses', width: '1.2fr', cell: ({ entry }) => entry.addresses.join(', ') },
  { title: 'Type', width: '1.4fr', cell: ({ entry }) => entry.type },
  { title: 'System', width: '1.4fr', cell: ({ entry }) => entry.os },
  { title: 'Zone', width: '1fr', cell: ({ entry }) => entry.zone },
  { title: 'Level', width: '60px', isNumber: true, cell: ({ entry }) => entry.level },
  { title: 'Alerts', width: '76px', isNumber: true, cell: ({ alerts }) => numeral(alerts) },
  {
    title: 'Of those, not greyed',
    width: '170px',
    isNumber: true,
    cell: ({ notable }) => (notable ? numeral(notable) : ''),
  },
];

const BLANK: Device = { site: '', names: [], addresses: [] };

export function DevicesView() {
  const device = useSelection((selection) => selection.device);
  const hasInventory = useAnswer('plant', []).data?.length !== 0;
  const [choice, setChoice] = useState<'listed' | 'missing' | 'contradicted'>();
  const [text, setText] = useState('');
  const [window, setWindow] = useState(FIRST_WINDOW);
  const [isAdding, setAdding] = useState(false);
  const which = choice ?? (hasInventory ? 'listed' : 'missing');
  const page = useAnswer('devices', [which, text, window]).data;
  const options = {
    listed: `Inventory (${numeral(page?.listed ?? 0)})`,
    missing: `Seen but not listed (${numeral(page?.missing ?? 0)})`,
    contradicted: `To correct (${numeral(page?.contradicted ?? 0)})`,
  };
  return (
    <>
      <div className="pane">
        <div className="toolbar">
          <Choice label="Which devices" value={which} options={options} onChange={setChoice} />
          <input
            aria-label="Filter the devices"
            placeholder="Name, address or range"
            value={text}
            onChange={({ target }) => setText(target.value)}
          />
          <button onClick={() => setAdding(true)}>Add a device</button>
        </div>
        <Table
          key={`${which} ${text}`}
          label="Devices"
          columns={COLUMNS}
          page={page}
          onWindow={setWindow}
          isSelected={({ name }) => name === device}
          onSelect={({ name }) => select({ device: name })}
        />
      </div>
      <aside className="side" aria-label="Details">
        {isAdding && <DeviceForm entry={BLANK} isListed={false} onDone={() => setAdding(false)} />}
        {!isAdding && device === undefined && (
          <Empty>Select a device to see its chains and its habits, or to edit it.</Empty>
        )}
        {!isAdding && device !== undefined && <DevicePage key={device} name={device} />}
      </aside>
    </>
  );
}
