// Asks before the page is left with work that is not saved.
import { useEngineStatus } from './engine';

/** A busy engine cannot report a change that it has not been able to look at, so the page counts those itself. */
let unansweredChanges = 0;

export function warnUntilAnswered<T>(change: Promise<T>): Promise<T> {
  unansweredChanges++;
  return change.finally(() => unansweredChanges--);
}

addEventListener('beforeunload', (event) => {
  const { save, training } = useEngineStatus.getState();
  if (unansweredChanges || save.state === 'saving' || save.isAtRisk || training) event.preventDefault();
});
