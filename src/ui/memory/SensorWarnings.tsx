import { formatCount } from '../../model/format';
import { useClock } from '../components/time';
import { useEngineQuery } from '../state/engine';
import { select } from '../state/selection';

/** Sensors that have gone silent or changed their volume sharply, against the site's memory. */
export function SensorWarnings() {
  const warnings = useEngineQuery('sensorWarnings', []).data ?? [];
  const clock = useClock();
  return warnings.map((warning) => (
    <p key={warning} className="caution small">
      {clock.localiseTimes(warning)}
    </p>
  ));
}

/** One line for the inbox, where silence would otherwise look like peace. */
export function SensorNotice() {
  const warnings = useEngineQuery('sensorWarnings', []).data ?? [];
  if (!warnings.length) return null;
  return (
    <p className="caution small">
      Compared with earlier days, a sensor has gone silent or has changed its volume sharply.{' '}
      <button className="link" onClick={() => select({ view: 'Shift' })}>
        Show {formatCount(warnings.length, 'warning')}
      </button>
    </p>
  );
}
