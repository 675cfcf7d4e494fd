import { counted } from '../../model/words';
import { LiveStatus } from '../live/LiveStatus';
import { percentDown } from '../parts/percent';
import { useClock } from '../parts/time';
import { useAnswer } from '../state/engine';
import { NOTHING_MARKED, select, useSelection } from '../state/selection';

export function StatusLine() {
  const overview = useAnswer('overview', []).data;
  const { stories, nodes, threats } = useSelection(({ marked }) => marked);
  const period = useSelection((selection) => selection.period);
  const clock = useClock();
  if (!overview) return null;
  const marks = [
    stories.length + nodes.length > 0 && counted(stories.length + nodes.length, 'item'),
    threats.length > 0 && `all of ${counted(threats.length, 'signature')}`,
  ].filter(Boolean);
  return (
    <div className="status-line">
      <button className="link" onClick={() => select({ view: 'Alerts' })}>
        {counted(overview.alerts, 'alert')} in {counted(overview.bursts, 'burst')}
      </button>
      <button className="link" onClick={() => select({ view: 'Greyed' })}>
        {percentDown(overview.greyed / (overview.bursts || 1))} greyed
      </button>
      <LiveStatus feeds={overview.feeds} />
      {period && (
        <button className="chip" onClick={() => select({ period: undefined })}>
          Only {clock.short(period.start)} to {clock.short(period.end)} ✕
        </button>
      )}
      {marks.length > 0 && (
        <button className="chip" onClick={() => select({ marked: NOTHING_MARKED })}>
          Marked for the next verdict: {marks.join(' and ')} ✕
        </button>
      )}
      <span className="spacer" />
      <span>
        {overview.filed
          ? `Written to a file ${clock.short(overview.filed)}${overview.changed > overview.filed ? ', changed since' : ''}`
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
