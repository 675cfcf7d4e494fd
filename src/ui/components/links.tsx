import type { Pivot } from '../../model/pivot';
import type { InboxItemSummary } from '../../worker/api';
import { showItem, showPivot } from '../state/selection';
import { Phrases, SeverityTag, TriageStatusTags } from './controls';
import { useClock } from './time';

/** Leads to its page here. A URL is never a link to itself: an attacker wrote it. */
export function PivotLink({ to, label = to.value }: { to: Pivot; label?: string }) {
  return (
    <button className="link" title={label === to.value ? undefined : to.value} onClick={() => showPivot(to)}>
      {label}
    </button>
  );
}

/** Chains and rows of lone alerts, each leading to its place under Triage. */
export function ItemLinks({ label, items }: { label: string; items: InboxItemSummary[] }) {
  const clock = useClock();
  return (
    <ul className="item-links" aria-label={label}>
      {items.map((item) => (
        <li key={item.id} className={item.score === undefined ? undefined : 'of-chain'}>
          <button className="link" title={item.title} onClick={() => showItem(item)}>
            {item.title}
          </button>
          <span className="meta">
            {item.score !== undefined && <b>Chain, {item.score.toFixed(2)} ·</b>}{' '}
            <SeverityTag severity={item.severity} />{' '}
            <Phrases text={`${clock.formatShort(item.start)} · ${item.detail}`} /> <TriageStatusTags item={item} />
          </span>
        </li>
      ))}
    </ul>
  );
}
