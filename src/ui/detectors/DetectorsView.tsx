import { formatNumber } from '../../model/format';
import { EmptyState } from '../components/controls';
import { useEngineQuery, useEngineStatus } from '../state/engine';
import { showFile, useSelection } from '../state/selection';
import { DetectorPage } from './DetectorPage';
import './detectors.css';
import { TelemetryPage } from './TelemetryPage';
import { TrainingProgressCard } from './TrainingProgressCard';

function FileSection({
  title,
  files,
  shown,
}: {
  title: string;
  files: { name: string; note?: string }[];
  shown?: string;
}) {
  return (
    <section aria-label={title}>
      <h2>{title}</h2>
      {files.map(({ name, note }) => (
        <button key={name} title={name} aria-pressed={name === shown} onClick={() => showFile(name)}>
          <span>{name}</span> <span className="muted">{note}</span>
        </button>
      ))}
      {!files.length && <p className="muted">None yet.</p>}
    </section>
  );
}

export function DetectorsView() {
  const listing = useEngineQuery('detectorsAndTables', []).data;
  const chosen = useSelection(({ file }) => file);
  const isTraining = useEngineStatus(({ training }) => training !== null);
  if (!listing) return null;
  const { tables, detectors } = listing;
  const all = [...detectors, ...tables.filter(({ isLabelled }) => isLabelled), ...tables];
  const shown = (all.find(({ name }) => name === chosen) ?? all.at(0))?.name;
  if (shown === undefined && !isTraining) {
    return (
      <EmptyState>
        Drop a table of flows, logs or readings anywhere on the page: CSV, JSON Lines or ARFF. If its records are
        labelled, a detector can learn from it. A detector that was exported can be dropped too.
      </EmptyState>
    );
  }
  return (
    <>
      <nav className="facets scroll" aria-label="Telemetry and detectors">
        <FileSection
          title="Telemetry"
          shown={shown}
          files={tables.map(({ name, records }) => ({ name, note: formatNumber(records) }))}
        />
        <FileSection title="Detectors" shown={shown} files={detectors} />
      </nav>
      <div key={shown} className="page wide scroll detectors">
        <TrainingProgressCard />
        {shown !== undefined &&
          (detectors.some(({ name }) => name === shown) ? (
            <DetectorPage name={shown} />
          ) : (
            <TelemetryPage name={shown} tables={tables} />
          ))}
      </div>
    </>
  );
}
