import { memo } from 'react';
import { RAISED } from '../../model/chain';
import { numeral } from '../../model/words';
import type { InboxItem } from '../../worker/api';
import { Choice, StandingTags } from '../parts/controls';
import { reveal } from '../parts/reveal';
import { useClock } from '../parts/time';
import { useInbox } from '../state/reading';
import { INBOX_PAGE, select, selectStory, toggleMark, useSelection } from '../state/selection';

const FILTERS = { open: 'Open', new: 'New', mine: 'Mine', closed: 'Closed', all: 'All' };

const Item = memo(function Item({ item, isSelected }: { item: InboxItem; isSelected: boolean }) {
  const clock = useClock();
  const isMarked = useSelection(
    ({ marked }) =>
      marked.stories.includes(item.id) || (item.threat !== undefined && marked.threats.includes(item.threat)),
  );
  return (
    <li data-id={item.id} ref={isSelected ? reveal : undefined} className={isSelected ? 'item selected' : 'item'}>
      <input
        type="checkbox"
        tabIndex={-1}
        aria-label="Mark"
        checked={isMarked}
        onChange={() => toggleMark('stories', item.id)}
      />
      <button
        aria-current={isSelected || undefined}
        tabIndex={isSelected ? 0 : -1}
        onClick={() => selectStory(item.id)}
      >
        <span className={item.isNew ? 'title new' : 'title'}>
          {item.isNew && <span className="visually-hidden">New: </span>}
          {item.title}
        </span>
        {item.score !== undefined && (
          <span className={item.score >= RAISED ? 'score raised' : 'score'}>{item.score.toFixed(2)}</span>
        )}
        <span className="meta">
          {clock.short(item.start)} · {item.detail} <StandingTags of={item} />
        </span>
      </button>
    </li>
  );
});

function showOnly(show: keyof typeof FILTERS): void {
  select({ show, limit: INBOX_PAGE });
  selectStory(undefined);
}

export function Inbox({ selected }: { selected?: string }) {
  const inbox = useInbox();
  const show = useSelection((selection) => selection.show);
  const limit = useSelection((selection) => selection.limit);
  if (!inbox) return null;
  const itemsOf = (items: InboxItem[]) =>
    items.map((item) => <Item key={item.id} item={item} isSelected={item.id === selected} />);
  const none = (total: number, otherwise: string) => (
    <p className="muted none">{total ? 'None passes the filter.' : otherwise}</p>
  );
  return (
    <section className="inbox" aria-label="Inbox">
      <Choice label="Show" value={show} options={FILTERS} onChange={showOnly} />
      <div className="scroll">
        <h2>
          Threat chains <span>{numeral(inbox.totals.chains)}</span>
        </h2>
        <ol aria-label="Chains">{itemsOf(inbox.chains)}</ol>
        {!inbox.chains.length && none(inbox.totals.chains, 'No alerts link up.')}
        <h2>
          Lone alerts <span>{numeral(inbox.totals.lone)}</span>
        </h2>
        <ol aria-label="Lone alerts">{itemsOf(inbox.lone)}</ol>
        {!inbox.lone.length && none(inbox.totals.lone, 'None is worth a look.')}
        {inbox.hasMore && (
          <button className="more" onClick={() => select({ limit: 2 * limit })}>
            Show more
          </button>
        )}
      </div>
    </section>
  );
}
