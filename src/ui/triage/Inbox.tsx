import { memo } from 'react';
import { shallow } from 'zustand/shallow';
import { RAISED_SCORE } from '../../model/chain';
import { formatNumber } from '../../model/format';
import type { InboxFilter, InboxItemSummary } from '../../worker/api';
import { Phrases, SegmentedControl, SeverityTag, TriageStatusTags } from '../components/controls';
import { keepInView } from '../components/keep-in-view';
import { useClock } from '../components/time';
import { useFirstRows } from '../components/useFirstRows';
import { listInboxRows, useInbox } from '../state/selection-queries';
import { selectItem, showInbox, showMoreOfInbox, toggleMark, useSelection } from '../state/selection';

const FILTERS: Record<InboxFilter['show'], string> = {
  open: 'Open',
  new: 'New',
  mine: 'Mine',
  escalated: 'In progress',
  closed: 'Closed',
  all: 'All',
};

const SCORE_HINT = `How likely it is an attack, from 0 to 1. From ${RAISED_SCORE.toFixed(2)} on, it needs a look.`;

interface ItemProps {
  item: InboxItemSummary;
  isSelected: boolean;
  isTabStop: boolean;
}

/** When a row leaves the list, those after it come as new objects. */
const isSameItem = (a: ItemProps, b: ItemProps): boolean =>
  a.isSelected === b.isSelected && a.isTabStop === b.isTabStop && shallow(a.item, b.item);

const Item = memo(function Item({ item, isSelected, isTabStop }: ItemProps) {
  const clock = useClock();
  const isMarked = useSelection(
    ({ marked }) =>
      marked.items.includes(item.id) || (item.threat !== undefined && marked.threats.includes(item.threat)),
  );
  return (
    <li data-id={item.id} ref={isSelected ? keepInView : undefined} className={isSelected ? 'item selected' : 'item'}>
      <input
        type="checkbox"
        tabIndex={-1}
        aria-label="Mark"
        checked={isMarked}
        onChange={() => toggleMark('items', item.id)}
      />
      <button aria-current={isSelected || undefined} tabIndex={isTabStop ? 0 : -1} onClick={() => selectItem(item.id)}>
        <span className={item.isNew ? 'title new' : 'title'}>
          {item.isNew && <span className="visually-hidden">New: </span>}
          {item.title}
        </span>
        {item.score !== undefined && (
          <span className={item.score >= RAISED_SCORE ? 'score raised' : 'score'} title={SCORE_HINT}>
            {item.score.toFixed(2)}
          </span>
        )}
        <span className="meta">
          <SeverityTag severity={item.severity} />{' '}
          <Phrases text={`${clock.formatShort(item.start)} · ${item.detail}`} /> <TriageStatusTags item={item} />
        </span>
      </button>
    </li>
  );
}, isSameItem);

interface ListProps {
  title: string;
  label: string;
  items: InboxItemSummary[];
  total: { passing: number; all: number };
  /** What to say if the case has none at all. */
  none: string;
  selected?: string;
  tabStop?: string;
}

function List({ title, label, items, total, none, selected, tabStop }: ListProps) {
  const drawn = useFirstRows(items, ({ id }) => id === selected);
  return (
    <>
      <h2>
        {title} <span>{formatNumber(total.passing)}</span>
      </h2>
      <ol aria-label={label}>
        {drawn.map((item) => (
          <Item key={item.id} item={item} isSelected={item.id === selected} isTabStop={item.id === tabStop} />
        ))}
      </ol>
      {!items.length && <p className="muted none">{total.all ? 'None passes the filter.' : none}</p>}
      {items.length < total.passing && (
        <button className="more" onClick={showMoreOfInbox}>
          Show more
        </button>
      )}
    </>
  );
}

export function Inbox({ selected }: { selected?: string }) {
  const inbox = useInbox();
  const show = useSelection((selection) => selection.show);
  if (!inbox) return null;
  const { chains, lone, totals, counts, period } = inbox;
  const rows = listInboxRows(inbox);
  // What is selected may not pass the filter, and Tab must still reach the list.
  const tabStop = (rows.find(({ id }) => id === selected) ?? rows.at(0))?.id;
  return (
    <section className="inbox" aria-label="Inbox" data-from={period?.start}>
      <SegmentedControl label="Show" value={show} options={FILTERS} counts={counts} onChange={showInbox} />
      <div className="scroll">
        <List
          title="Threat chains"
          label="Chains"
          items={chains}
          total={totals.chains}
          none="No alerts link up into a chain."
          selected={selected}
          tabStop={tabStop}
        />
        <List
          title="Lone alerts"
          label="Lone alerts"
          items={lone}
          total={totals.lone}
          none="Every other alert is in a chain or greyed."
          selected={selected}
          tabStop={tabStop}
        />
      </div>
    </section>
  );
}
