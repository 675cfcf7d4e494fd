import { useEffect, useState } from 'react';
import { useModule } from '../components/useModule';
import { handleShortcutKey } from '../state/commands';
import { engine, useEngineQuery, useEngineStatus } from '../state/engine';
import { followServedFiles } from '../state/live';
import { usePreferences } from '../state/preferences';
import { reopenCase } from '../state/protection';
import '../state/unsaved-work';
import { Dialogs } from './Dialogs';
import { useFileDrop } from './files';
import { Header } from './Header';
import { Notices, ProgressBar } from './Notices';
import './screens.css';
import './shell.css';
import { useFirstInteraction } from './useFirstInteraction';
import { Welcome } from './Welcome';

const savedCase = /^#case=([\w-]+)$/.exec(location.hash)?.[1];
const reopening = savedCase === undefined ? undefined : reopenCase(savedCase);
void Promise.resolve(reopening).then(followServedFiles);

export function App() {
  const overview = useEngineQuery('overview', []).data;
  const theme = usePreferences((preferences) => preferences.theme);
  const isDraggingOver = useFileDrop();
  const [isReopening, setReopening] = useState(reopening !== undefined);

  useEffect(() => void reopening?.finally(() => setReopening(false)), []);
  useEffect(() => void (document.documentElement.dataset.theme = theme), [theme]);
  const isOpen = Boolean(overview?.sources.length || overview?.feeds.length);
  // The first screen needs neither tfjs nor the workbench. They load while the analyst looks for files.
  const hasInteracted = useFirstInteraction();
  const isBusy = useEngineStatus(({ progress }) => progress !== null);
  useEffect(() => void (hasInteracted && engine.prepare()), [hasInteracted]);
  const workbench = useModule('workbench', () => import('./Workbench'), hasInteracted || isBusy || isOpen);
  useEffect(() => {
    if (!isOpen) return;
    addEventListener('keydown', handleShortcutKey);
    return () => removeEventListener('keydown', handleShortcutKey);
  }, [isOpen]);

  return (
    <div className={isDraggingOver ? 'app dropping' : 'app'}>
      <Header overview={isOpen ? overview : undefined} />
      {isOpen ? workbench && <workbench.Workbench key={overview?.id} /> : !isReopening && <Welcome />}
      <ProgressBar />
      <Notices />
      <Dialogs workbench={workbench} />
    </div>
  );
}
