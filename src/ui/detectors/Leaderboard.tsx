import { formatNumber } from '../../model/format';
import type { LeaderboardRow } from '../../worker/api';
import { BarCell, StatsTable } from '../components/StatsTable';

const HEAD = ['Family', 'Last stage', 'Records', 'Macro-F1', 'Mean recall', 'Time to train', 'Time to score one'];

export function Leaderboard({ rows }: { rows: LeaderboardRow[] }) {
  return (
    <StatsTable label="Leaderboard" head={HEAD} words={['Last stage']}>
      {rows.map(({ name, settings, stage, rows: records, macroF1, error, macroRecall, trainingMs, microseconds }) => (
        <tr key={name}>
          <th scope="row" className="long" title={settings}>
            {name} <span className="muted">{settings}</span>
          </th>
          <td className="text">{stage}</td>
          <td>{formatNumber(records)}</td>
          <BarCell share={macroF1}>
            {macroF1.toFixed(3)} ± {error.toFixed(3)}
          </BarCell>
          <BarCell share={macroRecall} />
          <td>{(trainingMs / 1000).toFixed(2)} s</td>
          <td>{microseconds.toFixed(1)} µs</td>
        </tr>
      ))}
    </StatsTable>
  );
}
