import { MINUTE } from '../../model/time';
import { formatCount, formatDuration } from '../../model/format';
import type { QueryResult } from '../../worker/api';
import { useClock } from '../components/time';
import { select } from '../state/selection';

type Sensor = QueryResult<'sensors'>[number];

const HEIGHT = 16;
/** A shorter silence is not worth a mention. */
const LEAST_SILENCE = 15 * MINUTE;

/** Its alerts over the whole case, so that a gap shows. Any alert at all gives a bar that can be seen. */
function VolumeSparkline({ volume }: Pick<Sensor, 'volume'>) {
  const most = Math.max(...volume);
  const bars = volume.map((count, at) =>
    count ? `M${at},${HEIGHT}v${-Math.max(1.5, HEIGHT * Math.sqrt(count / most))}h0.8V${HEIGHT}z` : '',
  );
  return (
    <svg className="volume" aria-hidden viewBox={`0 0 ${volume.length} ${HEIGHT}`} preserveAspectRatio="none">
      <path d={bars.join('')} />
    </svg>
  );
}

export function SensorHealth({ sensors }: { sensors: Sensor[] }) {
  const clock = useClock();
  return (
    <ul className="sensors">
      {sensors.map(({ name, isLive, alerts, lastHeard, silence, volume }) => (
        <li key={name}>
          <button className="link" onClick={() => select({ view: 'Sources' })}>
            {name}
          </button>{' '}
          {isLive && <span className="tag">live</span>}
          <VolumeSparkline volume={volume} />
          <span className="meta">
            {formatCount(alerts, 'alert')} · last heard {clock.formatShort(lastHeard)}
            {silence >= LEAST_SILENCE && `, ${formatDuration(silence)} before the case’s latest`}
          </span>
        </li>
      ))}
    </ul>
  );
}
