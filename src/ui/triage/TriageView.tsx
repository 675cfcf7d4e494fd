import { useEffect } from 'react';
import { NodeDetail } from '../detail/NodeDetail';
import { InboxItemDetail } from '../detail/InboxItemDetail';
import { ChainDiagram } from '../graph/ChainDiagram';
import { SensorNotice } from '../memory/SensorWarnings';
import { EmptyState } from '../components/controls';
import { engine, queryClient, useEngineQuery } from '../state/engine';
import { usePreferences } from '../state/preferences';
import { useSelectedItem } from '../state/selection-queries';
import { useSelection } from '../state/selection';
import { Inbox } from './Inbox';
import { StepList } from './StepList';
import { InboxItemHeader } from './InboxItemHeader';
import './triage.css';

/** Paging past something with `j` does not count as having looked at it. */
const MARK_SEEN_AFTER_MS = 1200;

export function TriageView() {
  const { alerts: hasAlerts, historyWarning } = useEngineQuery('overview', []).data ?? {};
  const item = useSelectedItem();
  const nodeId =
    useSelection((selection) => selection.nodeId) ?? (item?.nodes.length === 1 ? item.nodes[0].id : undefined);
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

  if (!hasAlerts)
    return (
      <EmptyState>
        This case has no alerts yet. Drop an alert file anywhere on the page, or see Sources for its live ones.
      </EmptyState>
    );
  return (
    <>
      <Inbox selected={item?.id} />
      {item ? (
        <>
          <section className="selected-item" data-id={item.id} aria-label="Selected item">
            {historyWarning && <p className="caution small">{historyWarning}</p>}
            <SensorNotice />
            <InboxItemHeader item={item} />
            <ChainDiagram item={item} />
          </section>
          <aside className="side" aria-label="Details">
            <StepList item={item} />
            {nodeId === undefined ? <InboxItemDetail item={item} /> : <NodeDetail id={nodeId} />}
          </aside>
        </>
      ) : (
        <section className="selected-item">
          <SensorNotice />
          <EmptyState>Nothing here needs a look. Greyed and Alerts still hold everything that was read.</EmptyState>
        </section>
      )}
    </>
  );
}
