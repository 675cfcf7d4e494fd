import { area, extent, line, scaleLinear } from 'd3';
import type { QueryArguments } from '../../worker/api';
import { useEngineQuery } from '../state/engine';
import type { EpisodeView } from './run';

const WIDTH = 960;
const HEIGHT = 84;
const LEFT = 48;
const TOP = 16;
const AXIS_HEIGHT = 16;

interface Props {
  query: QueryArguments<'twinCurve'>;
  name: string;
  episodes: EpisodeView[];
  onSelect: (start: number) => void;
  /** Given to the last chart, which has the time axis. */
  formatTime?: (time: number) => string;
}

export function TagChart({ query, name, episodes, onSelect, formatTime }: Props) {
  const columns = useEngineQuery('twinCurve', query).data ?? [];
  const { start, end } = query[3];
  const [low = 0, high = 1] = extent(
    columns.flatMap((column) => [column.low, column.high, column.predicted ?? column.measured]),
  );
  const x = scaleLinear([start, end], [LEFT, WIDTH]).clamp(true);
  const y = scaleLinear([low, high], [HEIGHT - 3, TOP]).nice();
  // A gap is left open: a line across it would be invented.
  const points = columns.flatMap((column) => (column.isAfterGap ? [undefined, column] : column));
  type Point = (typeof points)[number];
  const range = area<Point>()
    .defined((point) => point !== undefined)
    .x((point) => x(point?.time ?? 0))
    .y0((point) => y(point?.low ?? 0))
    .y1((point) => y(point?.high ?? 0));
  const drawLine = (kind: 'measured' | 'predicted') =>
    line<Point>()
      .defined((point) => point?.[kind] !== undefined)
      .x((point) => x(point?.time ?? 0))
      .y((point) => y(point?.[kind] ?? 0))(points) ?? undefined;
  return (
    <svg
      className="chart curve"
      role="img"
      aria-label={`${name}, measured and predicted`}
      viewBox={`0 0 ${WIDTH} ${HEIGHT + (formatTime ? AXIS_HEIGHT : 0)}`}
    >
      {episodes
        .filter((episode) => episode.end >= start && episode.start <= end)
        .map((episode) => (
          <rect
            key={episode.from}
            className={episode.label}
            x={x(episode.start)}
            y={TOP}
            width={Math.max(2, x(episode.end) - x(episode.start))}
            height={HEIGHT - TOP}
            onClick={() => onSelect(episode.start)}
          />
        ))}
      <text className="name" x={LEFT} y={11}>
        {name}
      </text>
      {y.domain().map((tick, i) => (
        <text key={i} x={LEFT - 6} y={y(tick) + 3} textAnchor="end">
          {Number(tick.toPrecision(4))}
        </text>
      ))}
      <path className="range" d={range(points) ?? undefined} />
      <path className="predicted" d={drawLine('predicted')} />
      <path className="measured" d={drawLine('measured')} />
      {formatTime &&
        (['start', 'middle', 'end'] as const).map((anchor, i) => (
          <text key={anchor} x={LEFT + (i * (WIDTH - LEFT)) / 2} y={HEIGHT + AXIS_HEIGHT - 3} textAnchor={anchor}>
            {formatTime(start + (i * (end - start)) / 2)}
          </text>
        ))}
    </svg>
  );
}
