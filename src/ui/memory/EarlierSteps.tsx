import { formatEnds, type EarlierStep } from '../../model/chain';
import { formatCount } from '../../model/format';
import { Tag } from '../components/controls';
import { useClock } from '../components/time';

const MAX_SHOWN = 30;

/** A chain's steps in earlier cases. The site's memory knows no more of them than this. */
export function EarlierSteps({ steps = [] }: { steps?: EarlierStep[] }) {
  const clock = useClock();
  if (!steps.length) return null;
  return (
    <>
      <h3>In earlier cases</h3>
      <ol className="sentences" aria-label="In earlier cases">
        {steps.slice(0, MAX_SHOWN).map((step, i) => (
          <li key={i}>
            <span className="muted">{clock.formatShort(step.start)}</span> {step.threat} {formatEnds(step)}{' '}
            {step.state === 'recovered' && <Tag kind="recovered" />}
          </li>
        ))}
        {steps.length > MAX_SHOWN && (
          <li className="muted">and {formatCount(steps.length - MAX_SHOWN, 'more step')}</li>
        )}
      </ol>
    </>
  );
}
