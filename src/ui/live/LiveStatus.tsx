import { useIsFetching } from '@tanstack/react-query';
import type { ConnectionHealth } from '../../model/feed';
import { formatCount } from '../../model/format';
import { Tag } from '../components/controls';
import { useClock } from '../components/time';
import { useEngineStatus } from '../state/engine';
import { pauseFeed, type FeedView } from '../state/live';
import { select } from '../state/selection';

/** The worst first, each with the kind of tag that shows it. */
const TAG_KIND_BY_STATE = {
  failed: 'high',
  retrying: 'medium',
  paused: 'medium',
  connecting: 'plain',
  live: 'verdict',
  complete: 'plain',
};

export function HealthTag({ health: { state } = { state: 'paused' } }: { health?: Pick<ConnectionHealth, 'state'> }) {
  return <Tag kind={TAG_KIND_BY_STATE[state]}>{state}</Tag>;
}

/** On every screen, so that a source that has stopped is never taken for a quiet night. */
export function LiveStatus({ feeds }: { feeds: FeedView[] }) {
  const healths = useEngineStatus((status) => status.feeds);
  const clock = useClock();
  const isInboxCurrent = useIsFetching({ queryKey: ['inbox'] }) === 0;
  if (!feeds.length) return null;
  const states = feeds.map(({ name }) => (healths[name] as ConnectionHealth | undefined)?.state ?? 'paused');
  const state =
    (Object.keys(TAG_KIND_BY_STATE) as ConnectionHealth['state'][]).find((worst) => states.includes(worst)) ?? 'paused';
  const newest = Math.max(...feeds.map((feed) => feed.newest));
  const gaps = feeds.reduce((sum, feed) => sum + feed.gaps.length, 0);
  const running = feeds.filter((_, i) => !['paused', 'complete'].includes(states[i]));
  const latestAlert = Object.values(healths)
    .flatMap((health) => health.latestAlert ?? [])
    .sort((a, b) => b.arrivedAt - a.arrivedAt)
    .at(0);
  return (
    <span className="live-status" role="group" aria-label="Live sources" data-newest={isInboxCurrent ? newest : 0}>
      <HealthTag health={{ state }} />{' '}
      <button className="link" onClick={() => select({ view: 'Sources' })}>
        {newest ? `newest ${clock.formatFull(newest).slice(5)}` : 'nothing yet'}
        {gaps > 0 && <span className="problem">, {formatCount(gaps, 'gap')}</span>}
      </button>{' '}
      {running.length > 0 && '· '}
      {running.length > 0 && (
        <button className="link" onClick={() => running.forEach(({ name }) => void pauseFeed(name))}>
          Pause all
        </button>
      )}
      {latestAlert && (
        <span data-just-in={latestAlert.time}>
          {' '}
          · just in: {latestAlert.signature} {latestAlert.ends}
        </span>
      )}
    </span>
  );
}
