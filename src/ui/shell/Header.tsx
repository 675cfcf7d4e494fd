import icon from '../icon.svg';
import type { QueryResult } from '../../worker/api';
import { ConflictBanner } from '../cases/Conflicts';
import { PassphraseBanner } from '../cases/Passphrase';
import { saveCaseFile, changeCase } from '../state/actions';
import { engine, useEngineStatus } from '../state/engine';
import { select, useSelection, VIEWS, type View } from '../state/selection';
import { FileButton } from './files';

const SAVE_STATE_LABELS = { empty: '', saving: 'Saving…', saved: 'Saved', failed: 'Not saved', locked: 'Not saved' };

const TABS: View[] = ['Shift', ...VIEWS, 'Memory'];

export function Header({ overview }: { overview?: QueryResult<'overview'> }) {
  const current = useSelection(({ view }) => view);
  const save = useEngineStatus((status) => status.save);
  const isTraining = useEngineStatus(({ training }) => training !== null);
  const rejected = overview?.sources.some(({ rejectedCount }) => rejectedCount);
  return (
    <header>
      <div className="bar">
        <h1>
          <img src={icon} alt="" /> <span>Greychain</span>
        </h1>
        {overview && (
          <nav aria-label="Views">
            {TABS.map((view) => (
              <button key={view} aria-current={view === current ? 'page' : undefined} onClick={() => select({ view })}>
                {view}
                {view === 'Detectors' && isTraining && <span aria-label="training"> …</span>}
                {view === 'Sources' && rejected && <span className="flag"> !</span>}
              </button>
            ))}
          </nav>
        )}
        <div className="tools">
          {overview && (
            <button className="quiet case" title="Cases" onClick={() => select({ dialog: { type: 'cases' } })}>
              <span className="visually-hidden">Cases: </span>
              <b>{overview.name || 'Untitled case'}</b>
            </button>
          )}
          {overview && (
            <span role="status" aria-label="Save state" className={`save ${save.state}`}>
              {SAVE_STATE_LABELS[save.state]}
            </span>
          )}
          <FileButton />
          {overview && <button onClick={() => select({ dialog: { type: 'export' } })}>Export</button>}
          <button className="quiet" onClick={() => select({ dialog: { type: 'settings' } })}>
            Settings
          </button>
          <button className="quiet" aria-label="Keyboard help" onClick={() => select({ dialog: { type: 'help' } })}>
            ?
          </button>
        </div>
      </div>
      {save.state === 'failed' && (
        <p role="alert" className="banner">
          The latest changes are not saved, because {save.cause}. What was saved before is intact.
          <button onClick={() => void saveCaseFile()}>Save to a file</button>
          <button onClick={() => void changeCase(() => engine.saveAgain())}>Try again</button>
        </p>
      )}
      {overview && <ConflictBanner />}
      <PassphraseBanner />
    </header>
  );
}
