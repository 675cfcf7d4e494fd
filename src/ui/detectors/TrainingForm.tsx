import { useState, type SyntheticEvent } from 'react';
import { DETECTOR_KINDS, MAX_BUDGET_SECONDS, MIN_BUDGET_SECONDS, type DetectorKind } from '../../model/training';
import { readSubmittedForm } from '../components/form';
import { startTraining } from '../state/detectors';
import { useEngineStatus } from '../state/engine';

interface Props {
  name: string;
  /** The normal one first. */
  classes: string[];
  /** Why its labels cannot be learned from. */
  problem?: string;
  others: string[];
}

export function TrainingForm({ name, classes, problem, others }: Props) {
  const [kind, setKind] = useState<DetectorKind>(problem ? 'twin' : 'automl');
  const method = DETECTOR_KINDS[kind];
  const lacksLabels = problem !== undefined && method.needsLabels;
  const isTraining = useEngineStatus(({ training }) => training !== null);
  function start(event: SyntheticEvent<HTMLFormElement>): void {
    const field = readSubmittedForm(event);
    void startTraining([name, ...others.filter((_, i) => field(`with ${i}`))], {
      kind,
      budget: Number(field('budget')),
      seed: Number(field('seed')),
      binary: field('binary') !== undefined,
      normal: field('normal') === classes[0] ? undefined : field('normal'),
      variant: field('variant'),
      threshold: field('threshold') ? 'mean' : undefined,
    });
  }
  return (
    <form className="form" onSubmit={start}>
      <div className="row">
        <label className="method">
          Method
          <select value={kind} onChange={({ target }) => setKind(target.value as DetectorKind)}>
            {Object.entries(DETECTOR_KINDS).map(([id, option]) => (
              <option key={id} value={id}>
                {option.name}
              </option>
            ))}
          </select>
        </label>
        <label>
          Seconds at most
          <input
            key={kind}
            name="budget"
            type="number"
            required
            min={MIN_BUDGET_SECONDS}
            max={MAX_BUDGET_SECONDS}
            defaultValue={method.budget}
          />
        </label>
        <label>
          Seed
          <input name="seed" type="number" required min={0} max={2 ** 32 - 1} defaultValue={1} />
        </label>
      </div>
      <p className="muted">{method.about}</p>
      <details>
        <summary>More choices</summary>
        <div className="form">
          <label hidden={!classes.length}>
            The label of normal records
            <select key={classes.join()} name="normal">
              {classes.map((label) => (
                <option key={label}>{label}</option>
              ))}
            </select>
          </label>
          <label className="check" hidden={!method.needsLabels}>
            <input type="checkbox" name="binary" /> Learn only whether a record is an attack
          </label>
          {method.variants.length > 0 && (
            <label>
              Variant
              <select key={kind} name="variant">
                {method.variants.map((variant) => (
                  <option key={variant}>{variant}</option>
                ))}
              </select>
            </label>
          )}
          {kind === 'automl' && (
            <label className="check">
              <input type="checkbox" name="threshold" /> Pass only features of more than the mean Shapley importance
            </label>
          )}
          {others.length > 0 && (
            <p className="muted">
              A table with the same columns adds its records. Another is joined on device and time.
            </p>
          )}
          {others.map((other, i) => (
            <label key={other} className="check">
              <input type="checkbox" name={`with ${i}`} /> Also use {other}
            </label>
          ))}
        </div>
      </details>
      <div className="row">
        <button className="primary" disabled={isTraining || lacksLabels}>
          Train
        </button>
        {lacksLabels && <span className="muted">This method needs labels.</span>}
      </div>
    </form>
  );
}
