import { useState } from 'react';
import { capitalised, counted } from '../../model/words';
import { Empty, Tag } from '../parts/controls';
import { reveal } from '../parts/reveal';
import { useClock } from '../parts/time';
import { record } from '../state/actions';
import { useAnswer } from '../state/engine';
import { select, useSelection } from '../state/selection';
import { NodeLinks } from './NodeLinks';
import './rules.css';

export function RulesView() {
  const rules = useAnswer('rules', []).data;
  const selected = useSelection(({ rule }) => rule);
  const [now] = useState(Date.now);
  const clock = useClock();
  if (!rules?.length)
    return (
      <Empty>
        There are no rules yet. To mark a scanner or planned work as known, select one of its alerts and press r.
      </Empty>
    );
  return (
    <div className="page scroll">
      {rules.map(({ id, text, note, by, at, isEdited, end, matches }) => (
        <section
          key={id}
          className="card rule"
          aria-current={id === selected}
          ref={id === selected ? reveal : undefined}
        >
          <div className="row">
            <h2>
              {capitalised(clock.prose(text))} {end < now && <Tag kind="expired" />}
            </h2>
            <span className="spacer" />
            <button onClick={() => select({ dialog: { type: 'rule', replaces: id } })}>Edit</button>
            <button onClick={() => void record({ type: 'remove-rule', replaces: id })}>Remove</button>
          </div>
          <p className="muted">
            {note && <q>{note}</q>} {isEdited ? 'Edited' : 'Made'} {clock.full(at)}
            {by && ` by ${by}`}.
          </p>
          <details>
            <summary>
              It matches {counted(matches.alerts, 'alert')} in {counted(matches.bursts, 'burst')}
              {matches.spared > 0 && `, and does not grey ${counted(matches.spared, 'burst')} known to be hostile`}
            </summary>
            <NodeLinks nodes={matches.nodes} total={matches.bursts} />
          </details>
        </section>
      ))}
    </div>
  );
}
