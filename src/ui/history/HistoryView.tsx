import { EmptyState } from '../components/controls';
import { useEngineQuery } from '../state/engine';
import { HistoryList } from './HistoryList';

export function HistoryView() {
  if (useEngineQuery('history', []).data?.length === 0)
    return <EmptyState>Verdicts, rules and corrections will be listed here, and each can be undone.</EmptyState>;
  return (
    <div className="page scroll" tabIndex={0}>
      <HistoryList />
    </div>
  );
}
