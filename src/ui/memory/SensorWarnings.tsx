import { counted } from '../../model/words';
import { useClock } from '../parts/time';
import { useAnswer } from '../state/engine';
import { select } from '../state/selection';

/** Sensors that have gone silent or changed their volume sharply, against the site's memory. */
export function SensorWarnings() {
  const warnings = useAnswer('sensorWarnings', []).data ?? [];
  const clock = useClock();
  return warnings.map((warning) => (
    <p key={warning} className="caution small">
      {clock.prose(warning)}
    </p>
  ));
}

/** One line for the inbox, where silence would otherwise look like peace. */
export function SensorNotice() {
  const warnings = useAnswer('sensorWarnings', []).data ?? [];
  if (!warnings.length) return null;
  return (
    <p className="caution small">
      Against the site’s memory, a sensor has gone silent or has changed its volume sharply.{' '}
      <button className="link" onClick={() => select({ view: 'Shift' })}>
        Show {counted(warnings.length, 'warning')}
      </button>
    </p>
  );
}
