import { useEffect, useMemo } from 'react';
import { getStepTime } from '../../layout/cards';
import { greyDismissedSteps } from '../../layout/diagram-chain';
import { listStepAccounts } from '../../layout/overview/rows';
import { dropRoutine } from '../../model/chain';
import { formatNumber } from '../../model/format';
import { isDismissed } from '../../model/response';
import type { InboxItemView } from '../../worker/api';
import { SegmentedControl } from '../components/controls';
import { PivotLink } from '../components/links';
import { useClock } from '../components/time';
import { useModule } from '../components/useModule';
import { chooseDiagram } from '../state/diagram';
import { select, useSelection, type DiagramKind } from '../state/selection';
import './graph.css';
import { ChainOverview } from './ChainOverview';
import { PlantMap } from './PlantMap';

const PLAYBACK_MS = 8000;
/** With more victims than this, the chain's account gives way to the diagram. */
const MANY_VICTIMS = 7;
const MOST_ACCOUNTS = 8;

function Playback({ item: { nodes } }: { item: InboxItemView }) {
  const played = useSelection((selection) => selection.played);
  const isPlaying = useSelection((selection) => selection.isPlaying);
  const clock = useClock();
  useEffect(() => {
    if (!isPlaying) return;
    const next = (played ?? 0) + Math.ceil(nodes.length / 60);
    const advance = () => select(next >= nodes.length ? { played: undefined, isPlaying: false } : { played: next });
    const timer = setTimeout(advance, Math.min(700, PLAYBACK_MS / Math.min(60, nodes.length)));
    return () => clearTimeout(timer);
  }, [isPlaying, played, nodes.length]);
  if (nodes.length < 2) return null;
  const shown = Math.min(played ?? nodes.length, nodes.length);
  const latest = nodes[shown - 1];
  return (
    <div className="playback">
      <button className="quiet" onClick={() => select({ isPlaying: !isPlaying, played: played ?? 1 })}>
        {isPlaying ? 'Pause' : 'Play'}
      </button>
      <input
        type="range"
        aria-label="Playback"
        min={1}
        max={nodes.length}
        value={shown}
        onChange={({ target }) =>
          select({ isPlaying: false, played: target.valueAsNumber < nodes.length ? target.valueAsNumber : undefined })
        }
      />
      <time>{clock.formatShort(getStepTime(latest))}</time>
    </div>
  );
}

/** The accounts that its steps name. */
function Accounts({ item }: { item: InboxItemView }) {
  const accounts = listStepAccounts(dropRoutine(item.nodes));
  if (!accounts.length) return null;
  return (
    <p className="accounts">
      <span className="muted">Accounts</span>
      {accounts.slice(0, MOST_ACCOUNTS).map((value) => (
        <PivotLink key={value} to={{ type: 'account', value }} />
      ))}
      {accounts.length > MOST_ACCOUNTS && <span>and {formatNumber(accounts.length - MOST_ACCOUNTS)} more</span>}
    </p>
  );
}

const DIAGRAM_LABELS: Record<DiagramKind, string> = { overview: 'Overview', graph: 'Graph', map: 'Plant map' };

const LEGENDS: Record<DiagramKind, string[]> = {
  overview: ['high', 'medium', 'other', 'recovered', 'controller'],
  graph: ['observed', 'recovered', 'greyed', 'controller'],
  map: ['observed', 'recovered', 'greyed', 'controller'],
};

/** The chain by host and account, as a graph of its steps, or on the map of the plant. All share one playback. */
export function ChainDiagram({ item }: { item: InboxItemView }) {
  const diagram = useSelection((selection) => chooseDiagram(item, selection.diagram));
  // A chain that is no attack at all has that in its header, and keeps its picture.
  const drawn = useMemo(() => (isDismissed(item) ? item : greyDismissedSteps(item)), [item]);
  // cytoscape is large, and the list of chains should not wait for it.
  const graph = useModule('graph', () => import('./Graph'));
  return (
    <div className={item.victims.length > MANY_VICTIMS ? 'diagram crowded' : 'diagram'}>
      <div className="canvas">
        {graph && <graph.Graph item={drawn} isShown={diagram === 'graph'} />}
        {diagram === 'overview' && <ChainOverview key={item.id} item={drawn} />}
        {diagram === 'map' && <PlantMap item={drawn} />}
      </div>
      {diagram === 'overview' && <Accounts item={item} />}
      <div className="diagram-bar">
        <SegmentedControl
          label="Picture"
          value={diagram}
          options={DIAGRAM_LABELS}
          onChange={(value) => select({ diagram: value })}
        />
        <Playback item={item} />
        <ul className={`legend of-${diagram}`} aria-label="Legend">
          {LEGENDS[diagram].map((entry) => (
            <li key={entry} className={entry}>
              {entry}
            </li>
          ))}
        </ul>
      </div>
    </div>
  );
}
