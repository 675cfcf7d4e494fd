import { useMemo, useState } from 'react';
import { KIND_IDS, KINDS, type KindId } from '../../catalog/kinds';
import { TACTIC_ORDER, TACTICS } from '../../catalog/tactics';
import { formatExactTerm } from '../../model/pivot';
import { formatCount, formatNumber } from '../../model/format';
import type { QueryResult } from '../../worker/api';
import { EmptyState } from '../components/controls';
import { formatPercentRoundedDown } from '../components/percent';
import { INITIAL_ROW_RANGE, VirtualTable, type TableColumn } from '../components/VirtualTable';
import { submitCommand } from '../state/actions';
import { useEngineQuery } from '../state/engine';
import { select, showAlerts, useSelection } from '../state/selection';

type Row = QueryResult<'threats'>[number];

const BASIS_LABELS = {
  analyst: 'analyst',
  attack: 'ATT&CK fields',
  class: 'class',
  words: 'words',
  learned: 'guess',
  none: '',
};
const COLUMNS: TableColumn<Row>[] = [
  { title: 'Signature', width: '3fr', cell: ({ name }) => name },
  { title: 'Read as', width: '1.4fr', cell: ({ kind }) => KINDS[kind].name },
  { title: 'Tactic', width: '1.3fr', cell: ({ tactic }) => tactic && TACTICS[tactic].name },
  { title: 'From', width: '96px', cell: ({ basis }) => BASIS_LABELS[basis] },
  { title: 'Alerts', width: '76px', isNumber: true, cell: ({ alerts }) => formatNumber(alerts) },
  {
    title: 'Greyed',
    width: '74px',
    isNumber: true,
    cell: ({ greyedAlerts, alerts }) => formatPercentRoundedDown(greyedAlerts / (alerts || 1)),
  },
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
          onChange={({ target }) =>
            void submitCommand({ type: 'correct', threat: row.name, kind: target.value as KindId })
          }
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
        <button className="link" onClick={() => showAlerts(formatExactTerm('signature', row.name))}>
          {formatCount(row.alerts, 'alert')} in {formatCount(row.bursts, 'burst')}
        </button>
      </p>
    </div>
  );
}

export function ThreatsView() {
  const all = useEngineQuery('threats', []).data;
  const threat = useSelection((selection) => selection.threat);
  const [text, setText] = useState('');
  const [{ from, count }, setRange] = useState(INITIAL_ROW_RANGE);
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
          <span className="muted">{formatCount(page.total, 'signature')}</span>
        </div>
        <VirtualTable
          listKey={text}
          label="Signatures"
          columns={COLUMNS}
          page={page}
          onWindow={setRange}
          isSelected={({ name }) => name === threat}
          onSelect={({ name }) => select({ threat: name })}
        />
      </div>
      <aside className="side" aria-label="Details">
        {chosen ? (
          <ThreatDetail row={chosen} />
        ) : (
          <EmptyState>Select a signature to see how it is read, and to correct that.</EmptyState>
        )}
      </aside>
    </>
  );
}
