import { TACTIC_ORDER, TACTICS } from '../../catalog/tactics';
import type { ChainNode } from '../../model/chain';
import { selectNextAmong, useSelection } from '../state/selection';

/** Beside more names than this, the blanks of the unused tactics would only take another line. */
const MOST_NAMES_WITH_BLANKS = 6;

/** ATT&CK's tactics in order. Those that the chain uses are named, and lead to their steps. */
export function TacticStrip({ nodes }: { nodes: ChainNode[] }) {
  const selected = useSelection(({ nodeId }) => nodeId);
  const used = TACTIC_ORDER.filter((tactic) => nodes.some((node) => node.tactic === tactic));
  if (!used.length) return null;
  return (
    <div className="tactics" role="group" aria-label="ATT&CK tactics" data-repeats>
      <b aria-hidden>ATT&amp;CK</b>
      {(used.length > MOST_NAMES_WITH_BLANKS ? used : TACTIC_ORDER).map((tactic) => {
        const own = nodes.filter((node) => node.tactic === tactic);
        const { name } = TACTICS[tactic];
        if (!own.length) return <span key={tactic} title={`${name}: not seen`} />;
        const isInferred = own.every(({ state }) => state === 'recovered');
        return (
          <button
            key={tactic}
            className={isInferred ? 'inferred' : undefined}
            aria-pressed={own.some(({ id }) => id === selected)}
            title={`${name}: ${own.length}${isInferred ? ', inferred' : ''}`}
            onClick={() => selectNextAmong(own.map(({ id }) => id))}
          >
            {name.replace('Command and Control', 'C2')}
          </button>
        );
      })}
    </div>
  );
}
