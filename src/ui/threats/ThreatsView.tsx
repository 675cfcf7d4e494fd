import { useMemo, useState } from 'react';
import { KIND_IDS, KINDS, type KindId } from '../../catalog/kinds';
import { TACTIC_ORDER, TACTICS } from '../../catalog/tactics';
import { exactly } from '../../model/pivot';
import { counted, numeral, percent } from '../../model/words';
import type { QueryResult } from '../../worker/api';
import { Empty } from '../parts/controls';
import { FIRST_WINDOW, Table, type Column } from '../parts/Table';
import { record } from '../state/actions';
import { useAnswer } from '../state/engine';
import { select, showAlerts, useSelection } from '../state/selection';

type Row = QueryResult<'threats'>[number];

const BASES = {
  analyst: 'analyst',
  attack: 'ATT&CK fields',
  class: 'class',
  words: 'words',
  learned: 'guess',
  none: '',
};
const COLUMNS: Column<Row>[] = [
  { title: 'Signature', width: '3fr', cell: ({ name }) => name },
  { title: 'Read as', width: '1.4fr', cell: ({ kind }) => KINDS[kind].name },
  { title: 'Tactic', width: '1.3fr', cell: ({ tactic }) => tactic && TACTICS[tactic].name },
  { title: 'From', width: '96px', cell: ({ basis }) => BASES[basis] },
  { title: 'Alerts', width: '76px', isNumber: true, cell: ({ alerts }) => numeral(alerts) },
  { title: 'Greyed', width: '74px', isNumber: true, cell: ({ greyed, bursts }) => percent(greyed / (bursts || 1)) },
];

function ThreatDetail({ row }: { row: Row }) {
  return (
    <div className="detail scroll form">
      <h2>{row.name}</h2>
      <p>
        {row.reason} {row.needs.length > 0 && `It involves ${row.needs.join(', ')}.`}
      </p>
      <label>
        Read it as
        <select
          value={row.kind}
          onChange={({ target }) => void record({ type: 'correct', threat: row.name, kind: target.value as KindId })}
        >
          {[undefined, ...TACTIC_ORDER].map((tactic) => (
            <optgroup key={tactic ?? ''} label={tactic ? TACTICS[tactic].name : 'No tactic'}>
              {KIND_IDS.filter((kind) => KINDS[kind].tactic === tactic).map((kind) => (
                <option key={kind} value={kind}>
                  {KINDS[kind].name}
                </option>
              ))}
            </optgroup>
          ))}
        </select>
      </label>
      <p>
        <button className="link" onClick={() => showAlerts(exactly('signature', row.name))}>
          {counted(row.alerts, 'alert')} in {counted(row.bursts, 'burst')}
        </button>
      </p>
    </div>
  );
}

export function ThreatsView() {
  const all = useAnswer('threats', []).data;
  const threat = useSelection((selection) => selection.threat);
  const [text, setText] = useState('');
  const [{ from, count }, setWindow] = useState(FIRST_WINDOW);
  const page = useMemo(() => {
    const found = (all ?? []).filter(({ name, kind }) =>
      `${name} ${KINDS[kind].name}`.toLowerCase().includes(text.toLowerCase()),
    );
    return { total: found.length, from, rows: found.slice(from, from + count) };
  }, [all, text, from, count]);
  const chosen = all?.find(({ name }) => name === threat);
  return (
    <>
      <div className="pane">
        <div className="toolbar">
          <input
            aria-label="Filter the signatures"
            placeholder="Filter by signature or kind, such as “not recognised”"
            value={text}
            onChange={({ target }) => setText(target.value)}
          />
          <span className="muted">{counted(page.total, 'signature')}</span>
        </div>
        <Table
          key={text}
          label="Signatures"
          columns={COLUMNS}
          page={page}
          onWindow={setWindow}
          isSelected={({ name }) => name === threat}
          onSelect={({ name }) => select({ threat: name })}
        />
      </div>
      <aside className="side" aria-label="Details">
        {chosen ? (
          <ThreatDetail row={chosen} />
        ) : (
          <Empty>Select a signature to see how it is read, and to correct that.</Empty>
        )}
      </aside>
    </>
  );
}
