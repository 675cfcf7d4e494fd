import { formatCount } from '../../model/format';
import { useEngineQuery } from '../state/engine';
import { select } from '../state/selection';

/** For what keeps being closed as harmless: all such rules, or those for a chain or a node. */
export function ProposedRules({ subject }: { subject?: string }) {
  const { data: proposals = [], isPlaceholderData } = useEngineQuery('proposedRules', [subject]);
  if (!proposals.length || isPlaceholderData) return null;
  return (
    <>
      <h3>{proposals.length > 1 ? 'Proposed rules' : 'Proposed rule'}</h3>
      <ul className="sentences" aria-label="Proposed rules">
        {proposals.map(({ node, keeps, threat, actor, occasions }) => (
          <li key={node}>
            {threat} by {actor}{' '}
            <span className="muted">was closed as harmless on {formatCount(occasions, 'occasion')}.</span>{' '}
            <button className="link" onClick={() => select({ dialog: { type: 'rule', node, keeps } })}>
              Preview the rule
            </button>
          </li>
        ))}
      </ul>
    </>
  );
}
