import { useState } from 'react';
import type { ExplainedNode } from '../../model/chain';
import { DAY, HOUR, isoTime } from '../../model/time';
import { clippedName, counted } from '../../model/words';
import type { RuleDraft } from '../../worker/api';
import { Choice } from '../parts/controls';
import { closeDialog, Dialog } from '../parts/Dialog';
import { fieldsOf } from '../parts/form';
import { useClock } from '../parts/time';
import { record } from '../state/actions';
import { useAnswer } from '../state/engine';

const USUAL_LIFE = 30 * DAY;

function TimeField({ label, value, onChange }: { label: string; value: number; onChange: (time: number) => void }) {
  const clock = useClock();
  function read(wall: string): void {
    const time = Date.parse(`${wall}Z`);
    if (time) onChange(time - clock.offsetAt(time - clock.offsetAt(time)));
  }
  return (
    <label>
      {label} ({clock.zone})
      <input
        type="datetime-local"
        required
        defaultValue={isoTime(value + clock.offsetAt(value)).slice(0, 16)}
        onChange={({ target }) => read(target.value)}
      />
    </label>
  );
}

function RuleForm({ node }: { node: ExplainedNode }) {
  const [periods] = useState(() => ({
    expiry: { start: 0, end: Math.ceil((Math.max(Date.now(), node.end) + USUAL_LIFE) / DAY) * DAY },
    window: { start: Math.floor(node.start / HOUR) * HOUR, end: Math.floor(node.end / HOUR + 1) * HOUR },
  }));
  const [draft, setDraft] = useState<RuleDraft>({
    node: node.id,
    keeps: { threat: true, source: true, target: true },
    ...periods.expiry,
  });
  const { data: preview, error } = useAnswer('rulePreview', [draft]);
  const clock = useClock();
  const mode = draft.start ? 'window' : 'expiry';
  const part = (key: keyof RuleDraft['keeps'], text: string) => (
    <label className="check">
      <input
        type="checkbox"
        checked={draft.keeps[key]}
        onChange={({ target }) => setDraft({ ...draft, keeps: { ...draft.keeps, [key]: target.checked } })}
      />{' '}
      {text}
    </label>
  );
  return (
    <form
      className="form"
      onSubmit={(event) =>
        void record({ type: 'rule', draft }, fieldsOf(event)('note')).then((done) => done && closeDialog())
      }
    >
      <label>
        Why is it known?
        <input name="note" placeholder="Such as: the nightly vulnerability scan" />
      </label>
      {part('threat', `Only the threat ${node.threat}`)}
      {node.source !== null && part('source', `Only from ${node.source}`)}
      {part('target', `Only on ${node.target}`)}
      {node.entities.length > 0 && (
        <label>
          Only if every alert names
          <select
            onChange={({ target }) =>
              setDraft({ ...draft, entity: target.value ? node.entities[Number(target.value)] : undefined })
            }
          >
            <option value="">anything</option>
            {node.entities.map(({ type, value }, i) => (
              <option key={i} value={i}>
                the {type} {clippedName(value)}
              </option>
            ))}
          </select>
        </label>
      )}
      <Choice
        label="When"
        value={mode}
        options={{ expiry: 'Until it expires', window: 'In a maintenance window' }}
        onChange={(value) => setDraft({ ...draft, ...periods[value] })}
      />
      <div key={mode} className="row">
        {mode === 'window' && (
          <TimeField label="From" value={draft.start} onChange={(start) => setDraft({ ...draft, start })} />
        )}
        <TimeField label="Until" value={draft.end} onChange={(end) => setDraft({ ...draft, end })} />
      </div>
      <p role="status" className={error || preview?.chained ? 'problem' : undefined}>
        {error?.message ??
          (preview &&
            `It greys ${counted(preview.alerts, 'alert')} in ${counted(preview.bursts, 'burst')}${preview.chained ? `, of which ${preview.chained} now in a chain` : ''}: ${clock.prose(preview.text)}.`)}
      </p>
      <div className="row">
        <button className="primary" disabled={error !== null}>
          Make the rule
        </button>
        <span className="muted">It hides nothing, and can be undone.</span>
      </div>
    </form>
  );
}

export function RuleDialog({ node: id }: { node: string }) {
  const node = useAnswer('node', [id]).data;
  if (!node) return null;
  return (
    <Dialog title="Mark as known activity">
      <RuleForm node={node} />
    </Dialog>
  );
}
