import { useEffect, useState } from 'react';
import { useModule } from '../parts/useModule';
import { onKeyDown } from '../state/commands';
import { engine, useAnswer, useStatus } from '../state/engine';
import { followCommand } from '../state/live';
import { usePreferences } from '../state/preferences';
import { reopenCase } from '../state/protection';
import { Dialogs } from './Dialogs';
import { useDrop } from './files';
import { Header } from './Header';
import { Notices, ProgressBar } from './Notices';
import './screens.css';
import './shell.css';
import { useStirred } from './useStirred';
import { Welcome } from './Welcome';

const savedCase = /^#case=([\w-]+)$/.exec(location.hash)?.[1];
const reopening = savedCase === undefined ? undefined : reopenCase(savedCase);
void Promise.resolve(reopening).then(followCommand);

export function App() {
  const overview = useAnswer('overview', []).data;
  const theme = usePreferences((preferences) => preferences.theme);
  const isUnsaved = useStatus(({ save, training }) => save.state === 'saving' || save.isAtRisk || training !== null);
  const isOver = useDrop();
  const [isReopening, setReopening] = useState(reopening !== undefined);

  useEffect(() => void reopening?.finally(() => setReopening(false)), []);
  useEffect(() => void (document.documentElement.dataset.theme = theme), [theme]);
  const isOpen = Boolean(overview?.sources.length || overview?.feeds.length);
  // The first screen needs neither tfjs nor the workbench. They load while the analyst looks for files.
  const isStirred = useStirred();
  const isBusy = useStatus(({ progress }) => progress !== null);
  useEffect(() => void (isStirred && engine.prepare()), [isStirred]);
  const workbench = useModule('workbench', () => import('./Workbench'), isStirred || isBusy || isOpen);
  useEffect(() => {
    if (!isOpen) return;
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  }, [isOpen]);
  useEffect(() => {
    const warn = (event: Event): void => event.preventDefault();
    if (isUnsaved) addEventListener('beforeunload', warn);
    return () => removeEventListener('beforeunload', warn);
  }, [isUnsaved]);

  return (
    <div className={isOver ? 'app dropping' : 'app'}>
      <Header overview={isOpen ? overview : undefined} />
      {isOpen ? workbench && <workbench.Workbench key={overview?.id} /> : !isReopening && <Welcome />}
      <ProgressBar />
      <Notices />
      <Dialogs />
    </div>
  );
}
