import { EmptyState } from '../components/controls';
import { useEngineQuery } from '../state/engine';
import { DraftList } from './DraftList';
import { HistoryList } from './HistoryList';

export function HistoryView() {
  const isEmpty = useEngineQuery('history', []).data?.length === 0;
  return (
    <div className="page scroll" tabIndex={0}>
      <DraftList />
      {isEmpty ? (
        <EmptyState>Verdicts, rules and corrections will be listed here, and each can be undone.</EmptyState>
      ) : (
        <HistoryList />
      )}
    </div>
  );
}
