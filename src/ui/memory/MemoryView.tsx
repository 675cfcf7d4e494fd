import { useState } from 'react';
import { counted, numeral } from '../../model/words';
import { DeviceLink, Empty } from '../parts/controls';
import { FIRST_WINDOW, Table, type Column } from '../parts/Table';
import { useAnswer } from '../state/engine';
import { CaseMemory } from './CaseMemory';
import { Compromised } from './Compromised';
import { describePeers, ForgetButton, type Habit } from './Habits';
import { ProposedRules } from './ProposedRules';
import { SensorWarnings } from './SensorWarnings';

const COLUMNS: Column<Habit>[] = [
  { title: 'Device', width: '1.1fr', cell: ({ device }) => <DeviceLink name={device} /> },
  { title: 'Held to be normal', width: '2.4fr', cell: ({ threat }) => threat },
  { title: 'With', width: '1.6fr', cell: describePeers },
  { title: 'Days', width: '52px', isNumber: true, cell: ({ days }) => numeral(days) },
  { title: 'Since', width: '92px', cell: ({ since }) => since },
  { title: 'Last', width: '92px', cell: ({ last }) => last },
  { title: 'Forget', width: '68px', cell: (habit) => <ForgetButton habit={habit} /> },
];

export function MemoryView() {
  const [text, setText] = useState('');
  const [window, setWindow] = useState(FIRST_WINDOW);
  const [selected, setSelected] = useState<Habit>();
  const page = useAnswer('habits', [text, window]).data;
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
          <span className="muted">{page && counted(page.total, 'habit')}</span>
        </div>
        {page?.total === 0 && !text ? (
          <Empty>Nothing is held to be normal yet. A habit takes three occasions.</Empty>
        ) : (
          <Table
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
          <CaseMemory />
          <SensorWarnings />
          <Compromised />
          <ProposedRules />
        </div>
      </aside>
    </>
  );
}
