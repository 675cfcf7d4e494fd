import { useEffect } from 'react';
import { timeOfStep } from '../../layout/cards';
import { listAccounts } from '../../layout/overview/rows';
import { numeral } from '../../model/words';
import type { StoryView } from '../../worker/api';
import { Choice } from '../parts/controls';
import { PivotLink } from '../parts/links';
import { useClock } from '../parts/time';
import { useModule } from '../parts/useModule';
import { choosePicture } from '../state/picture';
import { select, useSelection, type PictureKind } from '../state/selection';
import './graph.css';
import { Overview } from './Overview';
import { PlantMap } from './PlantMap';

const PLAYBACK = 8000;
/** With more victims than this, the chain's account gives way to the picture. */
const CROWD = 7;
const MOST_ACCOUNTS = 8;

function Playback({ story: { nodes } }: { story: StoryView }) {
  const played = useSelection((selection) => selection.played);
  const isPlaying = useSelection((selection) => selection.isPlaying);
  const clock = useClock();
  useEffect(() => {
    if (!isPlaying) return;
    const next = (played ?? 0) + Math.ceil(nodes.length / 60);
    const advance = () => select(next >= nodes.length ? { played: undefined, isPlaying: false } : { played: next });
    const timer = setTimeout(advance, Math.min(700, PLAYBACK / Math.min(60, nodes.length)));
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
      <time>{clock.short(timeOfStep(latest))}</time>
    </div>
  );
}

/** The accounts that its steps name. */
function Accounts({ story }: { story: StoryView }) {
  const accounts = listAccounts(story.nodes);
  if (!accounts.length) return null;
  return (
    <p className="accounts">
      <span className="muted">Accounts</span>
      {accounts.slice(0, MOST_ACCOUNTS).map((value) => (
        <PivotLink key={value} to={{ type: 'account', value }} />
      ))}
      {accounts.length > MOST_ACCOUNTS && <span>and {numeral(accounts.length - MOST_ACCOUNTS)} more</span>}
    </p>
  );
}

const PICTURES: Record<PictureKind, string> = { overview: 'Overview', graph: 'Graph', map: 'Plant map' };

const LEGENDS: Record<PictureKind, string[]> = {
  overview: ['high', 'medium', 'other', 'recovered', 'controller'],
  graph: ['observed', 'recovered', 'greyed', 'controller'],
  map: ['observed', 'recovered', 'greyed'],
};

/** The chain by host and account, as a graph of its steps, or on the map of the plant. All share one playback. */
export function Picture({ story }: { story: StoryView }) {
  const picture = useSelection((selection) => choosePicture(story, selection.picture));
  // cytoscape is large, and the list of chains should not wait for it.
  const graph = useModule('graph', () => import('./Graph'));
  return (
    <div className={story.victims.length > CROWD ? 'picture crowded' : 'picture'}>
      <div className="canvas">
        {picture === 'overview' && <Overview key={story.id} story={story} />}
        {picture === 'graph' && graph && <graph.Graph story={story} />}
        {picture === 'map' && <PlantMap story={story} />}
      </div>
      {picture === 'overview' && <Accounts story={story} />}
      <div className="picture-bar">
        <Choice label="Picture" value={picture} options={PICTURES} onChange={(value) => select({ picture: value })} />
        <Playback story={story} />
        <ul className={`legend of-${picture}`} aria-label="Legend">
          {LEGENDS[picture].map((entry) => (
            <li key={entry} className={entry}>
              {entry}
            </li>
          ))}
        </ul>
      </div>
    </div>
  );
}
