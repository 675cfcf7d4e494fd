import { memo, useEffect } from 'react';
import { formatCount } from '../../model/format';
import type { InboxItemView } from '../../worker/api';
import { NodeDetail } from '../detail/NodeDetail';
import { InboxItemDetail } from '../detail/InboxItemDetail';
import { ChainDiagram } from '../graph/ChainDiagram';
import { SensorNotice } from '../memory/SensorWarnings';
import { EmptyState } from '../components/controls';
import { engine, prefetchQuery, queryClient, useEngineQuery } from '../state/engine';
import { usePreferences } from '../state/preferences';
import { listInboxRows, useInbox, useSelectedItem } from '../state/selection-queries';
import { showInbox, useSelection } from '../state/selection';
import { Inbox } from './Inbox';
import { StepList } from './StepList';
import { InboxItemHeader } from './InboxItemHeader';
import './triage.css';

/** Paging past something with `j` does not count as having looked at it. */
const MARK_SEEN_AFTER_MS = 1200;

function useMarkAsSeen(item?: InboxItemView): void {
  const by = usePreferences(({ name }) => name);
  const id = item?.id;
  const size = item?.nodes.length;
  useEffect(() => {
    if (id === undefined) return;
    async function markSeen(seen: string): Promise<void> {
      await engine.markSeen(seen, by);
      // Under "New" it stays listed for now, or it would vanish while being read.
      await queryClient.invalidateQueries({
        queryKey: ['inbox'],
        refetchType: useSelection.getState().show === 'new' ? 'none' : 'active',
      });
    }
    const timer = setTimeout(() => void markSeen(id), MARK_SEEN_AFTER_MS);
    return () => clearTimeout(timer);
  }, [id, size, by]);
}

/** So that `j` need not wait for an engine that is busy in the background. */
function usePrefetchNextItem(id?: string): void {
  const rows = listInboxRows(useInbox());
  const nextId = rows.at(rows.findIndex((row) => row.id === id) + 1)?.id;
  useEffect(() => {
    if (nextId !== undefined) prefetchQuery('inboxItem', nextId);
  }, [nextId]);
}

function HistoryWarning() {
  const warning = useEngineQuery('overview', []).data?.historyWarning;
  return warning && <p className="caution small">{warning}</p>;
}

function EmptyInbox() {
  const open = useInbox()?.counts.open;
  const show = useSelection((selection) => selection.show);
  if (!open || show === 'open')
    return <EmptyState>Nothing here needs a look. Greyed and Alerts still hold everything that was read.</EmptyState>;
  return (
    <EmptyState>
      Nothing passes this filter.{' '}
      <button className="link" onClick={() => showInbox('open')}>
        Show the {formatCount(open, 'open item')}
      </button>
    </EmptyState>
  );
}

const Triage = memo(function Triage() {
  const item = useSelectedItem();
  const nodeId =
    useSelection((selection) => selection.nodeId) ?? (item?.nodes.length === 1 ? item.nodes[0].id : undefined);
  useMarkAsSeen(item);
  usePrefetchNextItem(item?.id);
  return (
    <>
      <Inbox selected={item?.id} />
      {item ? (
        <>
          <section className="selected-item" data-id={item.id} aria-label="Selected item">
            <HistoryWarning />
            <SensorNotice />
            <InboxItemHeader item={item} />
            <ChainDiagram item={item} />
          </section>
          <aside className="side" aria-label="Details">
            <StepList key={item.id} item={item} />
            {nodeId === undefined ? <InboxItemDetail item={item} /> : <NodeDetail id={nodeId} />}
          </aside>
        </>
      ) : (
        <section className="selected-item">
          <SensorNotice />
          <EmptyInbox />
        </section>
      )}
    </>
  );
});

export function TriageView() {
  if (useEngineQuery('overview', []).data?.alerts) return <Triage />;
  return (
    <EmptyState>
      This case has no alerts yet. Drop an alert file anywhere on the page, or see Sources for its live ones.
    </EmptyState>
  );
}
