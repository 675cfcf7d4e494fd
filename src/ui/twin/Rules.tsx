import { useDeferredValue, type SyntheticEvent } from 'react';
import { capitalised, counted, listed, percent } from '../../model/words';
import type { TwinKnowledge } from '../../worker/api';
import { Card } from '../detectors/figures';
import { useAnswer } from '../state/engine';

type Rule = TwinKnowledge['rules'][number];
/** `place` is that of the rule that is being edited. */
export type Draft = Rule & { place?: number };

const TEMPLATES: Record<string, (tag: string, span: string) => string> = {
  'Stuck sensor': (tag, span) => `always[0, ${span}] abs(change(${tag})) < 0.000001`,
  'Sensor drops out': (tag, span) => `always[0, ${span}] ${tag} < 0.001`,
  'Slow wear': (tag, span) => `always[0, ${span}] (drift(${tag}) < 0 and abs(residual(${tag})) < 4)`,
  'Dip that recovers': (tag, span) => `drift(${tag}) < 0 until[0, ${span}] abs(drift(${tag})) < 0.5`,
};

interface Props {
  name: string;
  table: string;
  /** The tag for the templates, as a rule spells it, and the time between samples. */
  tag: string;
  step: number;
  rules: Rule[];
  draft?: Draft;
  setDraft: (draft?: Draft) => void;
  spell: (time: number) => string;
  onChange: (rules: Rule[]) => Promise<boolean>;
}

function Editor({ name, table, rules, draft, setDraft, spell, onChange }: Props & { draft: Draft }) {
  const trial = useAnswer('ruleTrial', [name, table, useDeferredValue(draft.text)]).data;
  function save(event: SyntheticEvent): void {
    event.preventDefault();
    const { place = rules.length, ...rule } = draft;
    void onChange(rules.toSpliced(place, 1, rule)).then((done) => done && setDraft(undefined));
  }
  return (
    <form className="form" onSubmit={save}>
      <label>
        Name
        <input
          required
          autoFocus
          value={draft.name}
          placeholder="Such as: cleaning cycle"
          onChange={({ target }) => setDraft({ ...draft, name: target.value })}
        />
      </label>
      <label>
        Rule
        <textarea
          required
          rows={5}
          spellCheck={false}
          value={draft.text}
          onChange={({ target }) => setDraft({ ...draft, text: target.value })}
        />
      </label>
      <div role="status" aria-label="Preview">
        {trial?.problem !== undefined && (
          <>
            <p className="problem">{capitalised(trial.problem)}.</p>
            <code>
              {trial.text.slice(Math.max(0, trial.position - 40), trial.position)}
              <mark>{trial.text[trial.position] ?? ' '}</mark>
              {trial.text.slice(trial.position + 1, trial.position + 40)}
            </code>
          </>
        )}
        {trial?.fitted && (
          <p>
            It fits {counted(trial.fitted.length, 'episode')}
            {trial.fitted.length > 0 &&
              `: ${listed(trial.fitted.map(({ start, robustness }) => `${spell(start)} (robustness ${Number(robustness.toPrecision(2))})`))}`}
            . It holds at {percent(trial.share)} of all samples.
          </p>
        )}
      </div>
      <p className="muted">
        Compare a tag, <code>drift(tag)</code>, <code>residual(tag)</code> or <code>change(tag)</code> with &lt; or
        &gt;. Join with <code>not</code>, <code>and</code>, <code>or</code>, <code>always[0, 60s]</code>,{' '}
        <code>eventually[0, 5min]</code> and <code>until[0, 1h]</code>. Time counts from an episode’s start.
      </p>
      <div className="row">
        <button className="primary" disabled={trial?.problem !== undefined}>
          Save the rule
        </button>
        <button type="button" onClick={() => setDraft(undefined)}>
          Cancel
        </button>
      </div>
    </form>
  );
}

export function Rules(props: Props) {
  const { tag, step, rules, draft, setDraft, onChange } = props;
  return (
    <Card
      title="Expected anomalies"
      about="Faults and other abnormal things that are no attack, as rules in signal temporal logic."
    >
      <ul className="runs" aria-label="Rules">
        {rules.map((rule, place) => (
          <li key={place} className="row">
            <b>{rule.name}</b> <code className="spacer">{rule.text}</code>
            <button onClick={() => setDraft({ ...rule, place })}>Edit</button>
            <button onClick={() => void onChange(rules.toSpliced(place, 1)).then(() => setDraft(undefined))}>
              Delete
            </button>
          </li>
        ))}
      </ul>
      {draft ? (
        <Editor {...props} draft={draft} />
      ) : (
        <div className="row">
          <span className="muted">Start from a template:</span>
          {Object.entries(TEMPLATES).map(([name, textFor]) => (
            <button
              key={name}
              onClick={() => setDraft({ name, text: textFor(tag, `${Math.ceil((12 * step) / 1000)}s`) })}
            >
              {name}
            </button>
          ))}
        </div>
      )}
    </Card>
  );
}
