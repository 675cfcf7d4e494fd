import type { Pivot } from '../../model/pivot';
import type { InboxItem } from '../../worker/api';
import { showItem, showPivot } from '../state/selection';
import { SeverityTag, StandingTags } from './controls';
import { useClock } from './time';

/** Leads to its page here. A URL is never a link to itself: an attacker wrote it. */
export function PivotLink({ to }: { to: Pivot }) {
  return (
    <button className="link" onClick={() => showPivot(to)}>
      {to.value}
    </button>
  );
}

/** Chains and rows of lone alerts, each leading to its place under Triage. */
export function ItemLinks({ label, items }: { label: string; items: InboxItem[] }) {
  const clock = useClock();
  return (
    <ul className="item-links" aria-label={label}>
      {items.map((item) => (
        <li key={item.id}>
          <button className="link" title={item.title} onClick={() => showItem(item)}>
            {item.title}
          </button>
          <span className="meta">
            {item.score !== undefined && <b>Chain, {item.score.toFixed(2)} ·</b>} <SeverityTag of={item.severity} />{' '}
            {clock.short(item.start)} · {item.detail} <StandingTags of={item} />
          </span>
        </li>
      ))}
    </ul>
  );
}
