import type { Period } from '../../model/time';
import { useClock } from '../components/time';
import { select, useSelection } from '../state/selection';

const ENDS = [
  { key: 'start', name: 'Start of the time range', prefix: 'From', hint: '← → to move it, Tab for the end' },
  { key: 'end', name: 'End of the time range', prefix: 'To', hint: '← → to move it, Esc for all' },
] as const;

interface RangeSlidersProps {
  whole: Period;
  /** How many positions each has after its first. */
  steps: number;
  toPixel: (time: number) => number;
}

/** The brush's two ends for the keyboard. Each shows only while it has the focus. */
export function RangeSliders({ whole, steps, toPixel }: RangeSlidersProps) {
  const period = useSelection((selection) => selection.period) ?? whole;
  const clock = useClock();
  const stepMs = (whole.end - whole.start) / steps;
  const toPosition = (time: number): number => Math.round((time - whole.start) / stepMs);

  function move(key: keyof Period, wanted: number): void {
    const position =
      key === 'start' ? Math.min(wanted, toPosition(period.end) - 1) : Math.max(wanted, toPosition(period.start) + 1);
    const moved = { ...period, [key]: whole.start + position * stepMs };
    select({ period: toPosition(moved.start) <= 0 && toPosition(moved.end) >= steps ? undefined : moved });
  }

  return ENDS.map(({ key, name, prefix, hint }) => (
    <div key={key}>
      <input
        id={`range-${key}`}
        className="visually-hidden"
        type="range"
        aria-label={name}
        aria-valuetext={clock.formatFull(period[key])}
        max={steps}
        value={toPosition(period[key])}
        onChange={({ target }) => move(key, target.valueAsNumber)}
      />
      <div
        className={toPosition(period[key]) > steps / 2 ? 'range-end flipped' : 'range-end'}
        style={{ left: toPixel(period[key]) }}
        aria-hidden
      >
        <span>
          {prefix} <b>{clock.formatFull(period[key])}</b> · {hint}
        </span>
      </div>
    </div>
  ));
}
