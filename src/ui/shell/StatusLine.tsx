import type { ReactNode } from 'react';
import { formatCount } from '../../model/format';
import { LiveStatus } from '../live/LiveStatus';
import { formatPercentRoundedDown } from '../components/percent';
import { useClock } from '../components/time';
import { useEngineQuery } from '../state/engine';
import { NOTHING_MARKED, select, useSelection } from '../state/selection';

/** `children` follow the counts, unless live sources need that room. */
export function StatusLine({ children }: { children?: ReactNode }) {
  const overview = useEngineQuery('overview', []).data;
  const { items, nodes, threats } = useSelection(({ marked }) => marked);
  const period = useSelection((selection) => selection.period);
  const clock = useClock();
  if (!overview) return null;
  const marks = [
    items.length + nodes.length > 0 && formatCount(items.length + nodes.length, 'item'),
    threats.length > 0 && `all of ${formatCount(threats.length, 'signature')}`,
  ].filter(Boolean);
  return (
    <div className="status-line">
      <button className="link" onClick={() => select({ view: 'Alerts' })}>
        {formatCount(overview.alerts, 'alert')} in {formatCount(overview.bursts, 'burst')}
      </button>
      <button className="link" onClick={() => select({ view: 'Greyed' })}>
        {formatPercentRoundedDown(overview.greyed / (overview.bursts || 1))} greyed
      </button>
      <LiveStatus feeds={overview.feeds} />
      {period && (
        <button className="chip" onClick={() => select({ period: undefined })}>
          Only {clock.formatShort(period.start)} to {clock.formatShort(period.end)} ✕
        </button>
      )}
      {marks.length > 0 && (
        <button className="chip" onClick={() => select({ marked: NOTHING_MARKED })}>
          Marked for the next verdict: {marks.join(' and ')} ✕
        </button>
      )}
      {!overview.feeds.length && children}
      <span className="spacer" />
      <span>
        {overview.filed
          ? `Written to a file ${clock.formatShort(overview.filed)}${overview.changed > overview.filed ? ', changed since' : ''}`
          : 'Never written to a file'}
      </span>
      <span>Times in {clock.zone}</span>
      {overview.backend && (
        <span>
          Matrix on <output aria-label="Compute back end">{overview.backend}</output>
        </span>
      )}
    </div>
  );
}
