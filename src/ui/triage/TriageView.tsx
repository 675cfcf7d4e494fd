import { useEffect } from 'react';
import { NodeDetail } from '../detail/NodeDetail';
import { StoryDetail } from '../detail/StoryDetail';
import { Picture } from '../graph/Picture';
import { SensorNotice } from '../memory/SensorWarnings';
import { Empty } from '../parts/controls';
import { engine, queryClient, useAnswer } from '../state/engine';
import { usePreferences } from '../state/preferences';
import { useStory } from '../state/reading';
import { useSelection } from '../state/selection';
import { Inbox } from './Inbox';
import { Steps } from './Steps';
import { StoryHead } from './StoryHead';
import './triage.css';

/** Paging past something with `j` does not count as having looked at it. */
const LOOK = 1200;

export function TriageView() {
  const { alerts: hasAlerts, historyWarning } = useAnswer('overview', []).data ?? {};
  const story = useStory();
  const node =
    useSelection((selection) => selection.node) ?? (story?.nodes.length === 1 ? story.nodes[0].id : undefined);
  const by = usePreferences(({ name }) => name);

  const [id, size] = [story?.id, story?.nodes.length];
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
    const timer = setTimeout(() => void markSeen(id), LOOK);
    return () => clearTimeout(timer);
  }, [id, size, by]);

  if (!hasAlerts)
    return (
      <Empty>
        This case has no alerts yet. Drop an alert file anywhere on the page, or see Sources for its live ones.
      </Empty>
    );
  return (
    <>
      <Inbox selected={story?.id} />
      {story ? (
        <>
          <section className="story" data-id={story.id} aria-label="Selected item">
            {historyWarning && <p className="caution small">{historyWarning}</p>}
            <SensorNotice />
            <StoryHead story={story} />
            <Picture story={story} />
          </section>
          <aside className="side" aria-label="Details">
            <Steps story={story} />
            {node === undefined ? <StoryDetail story={story} /> : <NodeDetail id={node} />}
          </aside>
        </>
      ) : (
        <section className="story">
          <SensorNotice />
          <Empty>Nothing here needs a look. Greyed and Alerts still hold everything that was read.</Empty>
        </section>
      )}
    </>
  );
}
