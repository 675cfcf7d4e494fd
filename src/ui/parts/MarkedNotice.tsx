import { counted, listed, quoted } from '../../model/words';
import { useSelection } from '../state/selection';
import type { Scope } from '../state/subjects';

/** Stands above a row of commands while they apply to what is marked, and not to the item that they stand under. */
export function MarkedNotice({ scope }: { scope: Scope }) {
  const { stories, nodes, threats } = useSelection(({ marked }) => marked);
  const isInRange = useSelection(({ period }) => period !== undefined);
  const steps = nodes.length ? [counted(nodes.length, 'marked step')] : [];
  const items = stories.length ? [counted(stories.length, 'marked item')] : [];
  const signatures = threats.map((threat) => `every ${quoted(threat)}${isInRange ? ' in the time range' : ''}`);
  const parts = scope === 'chain' ? [...items, ...steps, ...signatures] : steps;
  if (!parts.length) return null;
  return (
    <p role="status" className="marked-notice">
      These apply to {listed(parts)}.
    </p>
  );
}
