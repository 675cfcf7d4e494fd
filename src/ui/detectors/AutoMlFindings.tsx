import { extent, groups, scaleLinear } from 'd3';
import { truncate, formatList } from '../../model/format';
import type { AutoMlFindings as Findings } from '../../worker/api';
import { Card } from '../components/StatsTable';
import { Leaderboard } from './Leaderboard';

const WIDTH = 900;
const NAME_WIDTH = 250;
const ROW_HEIGHT = 24;
const DOT_RADIUS = 2.6;

/** A category has no rank. */
function getDotClass(rank?: number): string {
  if (rank === undefined) return 'plain';
  return rank > 0.5 ? 'high' : 'low';
}

/** As part of a path, since an element for each of a thousand dots holds up the page. */
function drawDot(x: number, index: number): string {
  // The golden ratio spreads the dots evenly, and the same way each time.
  const y = (((index * 0.618) % 1) - 0.5) * 0.6 * ROW_HEIGHT;
  return `M${x.toFixed(1)},${(y - DOT_RADIUS).toFixed(1)}a${DOT_RADIUS},${DOT_RADIUS} 0 1 0 0.01,0z`;
}

function BeeswarmPlot({ swarms }: Pick<Findings, 'swarms'>) {
  const [low = 0, high = 0] = extent([0, ...swarms.flatMap(({ effects }) => effects)]);
  const x = scaleLinear([low, high], [NAME_WIDTH + 16, WIDTH - 16]).nice();
  const height = swarms.length * ROW_HEIGHT;
  return (
    <svg
      className="chart"
      role="img"
      viewBox={`0 0 ${WIDTH} ${height + 20}`}
      aria-label={`Shapley summary. Most important: ${formatList(
        swarms.map(({ feature }) => feature),
        5,
      )}`}
    >
      {x.ticks(8).map((tick) => (
        <g key={tick} transform={`translate(${x(tick)})`}>
          <line y2={height} className={tick ? 'grid' : 'axis'} />
          <text y={height + 14} textAnchor="middle">
            {tick}
          </text>
        </g>
      ))}
      {swarms.map(({ feature, effects, ranks }, row) => (
        <g key={feature} transform={`translate(0 ${(row + 0.5) * ROW_HEIGHT})`}>
          <text className="name" x={NAME_WIDTH} y={4} textAnchor="end">
            {truncate(feature, 40)}
          </text>
          {groups(effects.keys(), (i) => getDotClass(ranks.at(i))).map(([kind, dots]) => (
            <path key={kind} className={`dots ${kind}`} d={dots.map((i) => drawDot(x(effects[i]), i)).join('')} />
          ))}
        </g>
      ))}
    </svg>
  );
}

export function AutoMlFindings({ leaderboard, swarms, imputations, selections }: Findings) {
  return (
    <>
      <Card
        title="Leaderboard"
        about="Three-fold cross-validation, without the held-back records. Every family is tried on few records, and the best go on with more, so compare rows that reached the same stage."
      >
        <Leaderboard rows={leaderboard} />
        <p className="muted">
          {imputations.length > 0 &&
            `Macro-F1 by imputation: ${imputations.map(({ name, macroF1 }) => `${name} ${macroF1.toFixed(3)}`).join(', ')}. `}
          {selections.map(({ name, features, macroF1 }) => `${name} (${features}): ${macroF1.toFixed(3)}. `)}
        </p>
      </Card>
      <Card
        title="Shapley summary"
        about="A dot is one record. To the right, the feature speaks for an attack; to the left, for normal. A filled dot has a high value of the feature, a hollow one a low value, and a grey one a category."
      >
        <BeeswarmPlot swarms={swarms} />
      </Card>
    </>
  );
}
