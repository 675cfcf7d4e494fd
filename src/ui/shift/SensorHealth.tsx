import { MINUTE } from '../../model/time';
import { counted, duration } from '../../model/words';
import type { QueryResult } from '../../worker/api';
import { useClock } from '../parts/time';
import { useAnswer } from '../state/engine';
import { select } from '../state/selection';

type Sensor = QueryResult<'sensors'>[number];

const HEIGHT = 16;
/** A shorter silence is not worth a mention. */
const LEAST_SILENCE = 15 * MINUTE;

/** Its alerts over the whole case, so that a gap shows. Any alert at all gives a bar that can be seen. */
function Volume({ bins }: Pick<Sensor, 'bins'>) {
  const counts = bins.map(({ greyed, other }) => greyed + other);
  const most = Math.max(...counts);
  const bars = counts.map((count, at) =>
    count ? `M${at},${HEIGHT}v${-Math.max(1.5, HEIGHT * Math.sqrt(count / most))}h0.8V${HEIGHT}z` : '',
  );
  return (
    <svg className="volume" aria-hidden viewBox={`0 0 ${bins.length} ${HEIGHT}`} preserveAspectRatio="none">
      <path d={bars.join('')} />
    </svg>
  );
}

export function SensorHealth() {
  const sensors = useAnswer('sensors', []).data ?? [];
  const clock = useClock();
  return (
    <ul className="sensors">
      {sensors.map(({ name, isLive, alerts, lastHeard, silence, bins }) => (
        <li key={name}>
          <button className="link" onClick={() => select({ view: 'Sources' })}>
            {name}
          </button>{' '}
          {isLive && <span className="tag">live</span>}
          <Volume bins={bins} />
          <span className="meta">
            {counted(alerts, 'alert')} · last heard {clock.short(lastHeard)}
            {silence >= LEAST_SILENCE && `, ${duration(silence)} before the case’s latest`}
          </span>
        </li>
      ))}
    </ul>
  );
}
