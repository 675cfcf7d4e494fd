import { numeral } from '../../model/words';
import type { Standing } from '../../worker/api';
import { Bar, Figures } from '../parts/figures';

const HEAD = ['Family', 'Reached', 'Records', 'Macro-F1', 'Mean recall', 'Training', 'A prediction'];

export function Leaderboard({ greyReasons }: { greyReasons: Standing[] }) {
  return (
    <Figures label="Leaderboard" head={HEAD} words={['Reached']}>
      {greyReasons.map(({ name, settings, stage, rows, macroF1, error, macroRecall, trainingMs, microseconds }) => (
        <tr key={name}>
          <th scope="row" className="long" title={settings}>
            {name} <span className="muted">{settings}</span>
          </th>
          <td className="text">{stage}</td>
          <td>{numeral(rows)}</td>
          <Bar share={macroF1}>
            {macroF1.toFixed(3)} ± {error.toFixed(3)}
          </Bar>
          <Bar share={macroRecall} />
          <td>{(trainingMs / 1000).toFixed(2)} s</td>
          <td>{microseconds.toFixed(1)} µs</td>
        </tr>
      ))}
    </Figures>
  );
}
