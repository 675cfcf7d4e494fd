import { useQuery } from '@tanstack/react-query';
import { StoredMemoryList } from '../memory/StoredMemoryList';
import { Dialog } from '../components/Dialog';
import { changeCase, saveCaseFile, startCase } from '../state/actions';
import { engine, useEngineQuery } from '../state/engine';
import { useProtection } from '../state/protection';
import { CaseList } from './CaseList';

function describeStorage(isLocked: boolean, isPersistent?: boolean): string {
  if (isLocked) return 'Without a passphrase, this browser keeps no copy.';
  if (isPersistent) return 'This browser has agreed to keep saved cases.';
  return 'This browser may delete saved cases when it runs short of space, so keep a file too.';
}

export function CasesDialog() {
  const overview = useEngineQuery('overview', []).data;
  const { data: isPersistent } = useQuery({
    queryKey: ['persistent'],
    queryFn: () => 'storage' in navigator && navigator.storage.persisted(),
  });
  const isLocked = useProtection()?.isUnlocked === false;
  if (!overview) return null;
  return (
    <Dialog title="Cases">
      <div className="form">
        <label>
          Name of this case
          <input
            defaultValue={overview.name}
            onBlur={({ target }) => {
              if (target.value !== overview.name) void changeCase(() => engine.rename(target.value.trim()));
            }}
          />
        </label>
        <div className="row">
          <button className="primary" onClick={() => void saveCaseFile()}>
            Save to a file
          </button>
          <button
            title="Keeps the inventory, the matrix, the rules, the corrections and the site’s memory"
            onClick={() => void startCase(true)}
          >
            Start this site’s next case
          </button>
          <button onClick={() => void startCase(false)}>Start an empty case</button>
        </div>
        <p className="muted">
          The file holds the alerts, the verdicts and the history, for the next shift.{' '}
          {describeStorage(isLocked, isPersistent)}
        </p>
        <CaseList current={overview.id} />
        <StoredMemoryList />
      </div>
    </Dialog>
  );
}
