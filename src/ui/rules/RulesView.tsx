import { useState } from 'react';
import { capitalise, formatCount } from '../../model/format';
import { EmptyState, Tag } from '../components/controls';
import { keepInView } from '../components/keep-in-view';
import { useClock } from '../components/time';
import { submitCommand } from '../state/actions';
import { useEngineQuery } from '../state/engine';
import { select, useSelection } from '../state/selection';
import { NodeLinks } from '../components/NodeLinks';
import './rules.css';

export function RulesView() {
  const rules = useEngineQuery('rules', []).data;
  const selected = useSelection(({ rule }) => rule);
  const [now] = useState(Date.now);
  const clock = useClock();
  if (!rules) return null;
  if (!rules.length)
    return (
      <EmptyState>
        There are no rules yet. To mark a scanner or planned work as known, select one of its alerts and press r.
      </EmptyState>
    );
  return (
    <div className="page scroll">
      {rules.map(({ id, text, note, by, at, isEdited, end, matches }) => (
        <section
          key={id}
          className="card rule"
          aria-current={id === selected}
          ref={id === selected ? keepInView : undefined}
        >
          <div className="row">
            <h2>
              {capitalise(clock.localiseTimes(text))} {end < now && <Tag kind="expired" />}
            </h2>
            <span className="spacer" />
            <button onClick={() => select({ dialog: { type: 'rule', replaces: id } })}>Edit</button>
            <button onClick={() => void submitCommand({ type: 'remove-rule', replaces: id })}>Remove</button>
          </div>
          <p className="muted">
            {note && <q>{note}</q>} {isEdited ? 'Edited' : 'Made'} {clock.formatFull(at)}
            {by && ` by ${by}`}.
          </p>
          <details>
            <summary>
              It matches {formatCount(matches.alerts, 'alert')} in {formatCount(matches.bursts, 'burst')}
              {matches.spared > 0 && `, and does not grey ${formatCount(matches.spared, 'burst')} known to be hostile`}
            </summary>
            <NodeLinks nodes={matches.nodes} total={matches.bursts} />
          </details>
        </section>
      ))}
    </div>
  );
}
