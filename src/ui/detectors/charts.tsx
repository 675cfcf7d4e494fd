import { extent, line, scaleLinear } from 'd3';
import type { TrainingCurve } from '../../worker/api';

const WIDTH = 300;
const HEIGHT = 110;
const LEFT = 40;
const TOP = 22;

export function TrainingCurves({ curves }: { curves: TrainingCurve[] }) {
  return (
    <div className="multiples">
      {curves.map(({ name, values }) => {
        const [low = 0, high = 1] = extent(values);
        const last = values.length - 1;
        const x = scaleLinear([0, Math.max(1, last)], [LEFT, WIDTH - 6]);
        const y = scaleLinear([low, high], [HEIGHT - 6, TOP]);
        const title = `${name}: ${values[last].toFixed(3)}`;
        return (
          <svg key={name} className="chart" role="img" aria-label={title} viewBox={`0 0 ${WIDTH} ${HEIGHT}`}>
            <text className="name" x={LEFT} y={12}>
              {title}
            </text>
            {[low, high].map((tick, i) => (
              <text key={i} x={LEFT - 6} y={y(tick) + 3} textAnchor="end">
                {tick.toFixed(2)}
              </text>
            ))}
            <path className="line" d={line<number>((_, i) => x(i), y)(values) ?? undefined} />
            <circle className="latest" cx={x(last)} cy={y(values[last])} r={2.5} />
          </svg>
        );
      })}
    </div>
  );
}

/** Two distributions over the same bins: the first filled, the second in outline. */
export function Histograms({
  title,
  filled,
  outlined,
  ends,
}: {
  title: string;
  filled: number[];
  outlined: number[];
  ends: string[];
}) {
  const width = WIDTH / filled.length;
  const largest = Math.max(...filled, ...outlined) || 1;
  const baseline = 70;
  const renderBars = (shares: number[], kind: string) =>
    shares.map((share, i) => (
      <rect
        key={i}
        className={kind}
        x={i * width + 1}
        width={width - 2}
        y={baseline - (50 * share) / largest}
        height={(50 * share) / largest}
      />
    ));
  return (
    <svg className="chart" role="img" aria-label={title} viewBox={`0 0 ${WIDTH} ${baseline + 14}`}>
      <text className="name" y={12}>
        {title}
      </text>
      {renderBars(filled, 'filled')}
      {renderBars(outlined, 'outlined')}
      <line className="axis" x2={WIDTH} y1={baseline} y2={baseline} />
      {ends.map((end, i) => (
        <text key={i} x={i * WIDTH} y={baseline + 12} textAnchor={i ? 'end' : 'start'}>
          {end}
        </text>
      ))}
    </svg>
  );
}
