import { formatCount, formatList, quoteText } from '../../model/format';
import { useSelection } from '../state/selection';
import type { CommandScope } from '../state/subjects';

/** Stands above a row of commands while they apply to what is marked, and not to the item that they stand under. */
export function MarkedNotice({ scope }: { scope: CommandScope }) {
  const { items: markedItems, nodes, threats } = useSelection(({ marked }) => marked);
  const isInRange = useSelection(({ period }) => period !== undefined);
  const steps = nodes.length ? [formatCount(nodes.length, 'marked step')] : [];
  const items = markedItems.length ? [formatCount(markedItems.length, 'marked item')] : [];
  const signatures = threats.map((threat) => `every ${quoteText(threat)}${isInRange ? ' in the time range' : ''}`);
  const parts = scope === 'chain' ? [...items, ...steps, ...signatures] : steps;
  if (!parts.length) return null;
  return (
    <p role="status" className="marked-notice">
      These apply to {formatList(parts)}.
    </p>
  );
}
