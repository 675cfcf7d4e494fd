import { formatCount, formatList } from '../../model/format';
import { SentenceList } from '../components/time';
import { removeSource } from '../state/actions';
import { exportDetector, runDetector, savePredictions, type DetectorDetails } from '../state/detectors';
import { useEngineQuery } from '../state/engine';
import { TwinPage } from '../twin/TwinPage';
import { AutoMlFindings } from './AutoMlFindings';
import { ClassifierEvaluation, ThreatFeatures } from './ClassifierEvaluation';
import { NetworkFindings } from './NetworkFindings';

function RunnableTables({ name, tables }: DetectorDetails) {
  if (!tables.length) return <p className="muted">Drop new telemetry on the page to run it.</p>;
  return (
    <ul className="runs" aria-label="Run it">
      {tables
        .toSorted((a, b) => Number(!!a.missingInputs) - Number(!!b.missingInputs))
        .map((table) => (
          <li key={table.name} className="row">
            <b>{table.name}</b>
            {table.missingInputs ? (
              <span className="muted">It cannot be scored: {table.missingInputs}.</span>
            ) : (
              <>
                <button
                  aria-label={`Raise alerts from ${table.name}`}
                  onClick={() => void runDetector(name, table.name)}
                >
                  Raise alerts
                </button>
                <button aria-label={`Save labels for ${table.name}`} onClick={() => savePredictions(name, table.name)}>
                  Save labels
                </button>
              </>
            )}
          </li>
        ))}
    </ul>
  );
}

export function DetectorPage({ name }: { name: string }) {
  const detector = useEngineQuery('detector', [name]).data;
  if (!detector) return null;
  const { classes, training, description, classifier, twin } = detector;
  function remove(): void {
    if (confirm(`Remove ${name} from the case? Unless you have exported it, it is lost.`)) void removeSource(name);
  }
  return (
    <>
      <section className="card" aria-label="Detector">
        <div className="row">
          <h2>{name}</h2>
          <span className="spacer" />
          <button onClick={() => exportDetector(name)}>Export the detector</button>
          <button onClick={remove}>Remove</button>
        </div>
        <p>
          {description.join(' ')}{' '}
          <span className="muted">
            Trained on {formatList(training.files)} in {training.seconds.toFixed(0)} s, with seed {training.seed}.
          </span>
        </p>
        {training.notes.length > 0 && (
          <details open={training.notes.some((note) => note.includes('It is used'))}>
            <summary>{formatCount(training.notes.length, 'note')} on the data</summary>
            <SentenceList sentences={training.notes} />
          </details>
        )}
        <RunnableTables {...detector} />
      </section>
      {twin && <TwinPage {...detector} twin={twin} />}
      {classifier && (
        <>
          <ClassifierEvaluation classes={classes} {...classifier} />
          {classifier.kind === 'automl' ? (
            <AutoMlFindings {...classifier.findings} />
          ) : (
            <NetworkFindings classes={classes} {...classifier} />
          )}
          <ThreatFeatures classes={classes} {...classifier} />
        </>
      )}
    </>
  );
}
