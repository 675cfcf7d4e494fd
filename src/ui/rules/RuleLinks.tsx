import { truncateName } from '../../model/format';
import { useEngineQuery } from '../state/engine';
import { select } from '../state/selection';

/** Leads from a node to each rule that greys it. */
export function RuleLinks({ node }: { node: string }) {
  const { data: rules = [], isPlaceholderData } = useEngineQuery('rulesOn', [node]);
  if (isPlaceholderData) return null;
  return rules.map(({ id, note }) => (
    <p key={id} className="row">
      <button className="link" onClick={() => select({ view: 'Rules', rule: id })}>
        Show the rule {note && <q>{truncateName(note)}</q>}
      </button>
      <button className="link" onClick={() => select({ dialog: { type: 'rule', node, replaces: id } })}>
        Edit it
      </button>
    </p>
  ));
}
