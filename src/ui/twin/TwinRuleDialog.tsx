import { useDeferredValue, type SyntheticEvent } from 'react';
import type { Period } from '../../model/time';
import type { TwinRule } from '../../model/twin';
import { capitalise, formatCount, formatDuration, formatPercent } from '../../model/format';
import type { QueryResult } from '../../worker/api';
import { Dialog } from '../components/Dialog';
import { StatsTable } from '../components/StatsTable';
import { editTwin } from '../state/detectors';
import { getTwinDraftKey } from '../state/draft-keys';
import { dropDrafts, dropDraftsAfter, useDraft } from '../state/drafts';
import { useEngineQuery } from '../state/engine';
import { describeBlame, type TwinView } from './run';

/** A rule before it is saved, with the one that it replaces or the episode that it was offered for. */
export interface TwinRuleDraft {
  rule: TwinRule;
  old?: TwinRule;
  episode?: Period;
}

interface Props {
  name: string;
  table: string;
  twin: TwinView;
  /** The time between samples. */
  step: number;
  draft: TwinRuleDraft;
  formatTime: (time: number) => string;
  onClose: () => void;
}

type Changes = NonNullable<NonNullable<QueryResult<'twinRulePreview'>>['changes']>;

const HEAD = ['From', 'Lasts', 'Now', 'With this rule', 'Tags to blame'];

function ChangeList({ changes, twin, step, formatTime }: Props & { changes: Changes }) {
  return (
    <StatsTable label="Changes" head={HEAD} words={HEAD.slice(2)}>
      {changes.map(({ start, end, isWhole, was, becomes, blame }) => (
        <tr key={start}>
          <th scope="row">{formatTime(start)}</th>
          <td>
            {formatDuration(end - start + step)}
            {!isWhole && ' (part)'}
          </td>
          <td className="text">{was ?? 'unexplained'}</td>
          <td className="text">{becomes === '' ? 'expected' : (becomes ?? 'unexplained')}</td>
          <td className="text" title={describeBlame(twin, blame)}>
            {describeBlame(twin, blame)}
          </td>
        </tr>
      ))}
    </StatsTable>
  );
}

/** Nothing changes until the rule is saved. */
export function TwinRuleDialog(props: Props) {
  const { name, table, draft, onClose } = props;
  // By the rule as it was offered, since a new one has no name yet.
  const draftKeys = [getTwinDraftKey(name, draft.rule, 'name'), getTwinDraftKey(name, draft.rule, 'text')];
  const [ruleName, setRuleName] = useDraft(draftKeys[0], draft.rule.name);
  const [text, setText] = useDraft(draftKeys[1], draft.rule.text);
  // It is tried under the name that it had, so that a new name is not listed as a change.
  const previewedRule = { name: draft.old?.name ?? '', text: useDeferredValue(text) };
  const preview = useEngineQuery('twinRulePreview', [
    name,
    table,
    { type: 'rule', ...draft, rule: previewedRule },
  ]).data;

  function save(event: SyntheticEvent): void {
    event.preventDefault();
    const rule = { name: ruleName.trim(), text };
    const submission = editTwin(name, { type: 'rule', ...draft, rule });
    void dropDraftsAfter(submission, draftKeys).then((isDone) => isDone && onClose());
  }
  function cancel(): void {
    dropDrafts(draftKeys);
    onClose();
  }
  return (
    <Dialog title="An expected anomaly" size="wide" onClose={onClose}>
      <form className="form twin-rule" onSubmit={save}>
        <label>
          Name
          <input
            required
            pattern=".*\S.*"
            value={ruleName}
            placeholder="Such as: cleaning cycle"
            onChange={({ target }) => setRuleName(target.value)}
          />
        </label>
        <label>
          Rule
          <textarea
            required
            rows={8}
            spellCheck={false}
            value={text}
            onChange={({ target }) => setText(target.value)}
          />
        </label>
        <p className="muted">
          Compare a tag, <code>drift(tag)</code>, <code>residual(tag)</code>, <code>change(tag)</code> or{' '}
          <code>jump(tag)</code> with &lt; or &gt;. <code>others()</code> is the largest residual of the tags that the
          rule does not name. Join with <code>not</code>, <code>and</code>, <code>or</code>, <code>always[0, 60s]</code>
          , <code>eventually[0, 5min]</code> and <code>until[0, 1h]</code>. <code>lasts[0, 2min]</code> limits how long
          the episode may be, and <code>peak(…)</code> is the largest size that something has in it. A rule explains an
          episode if it holds at the start, and only for as long as it goes on holding.
        </p>
        <div role="status" aria-label="Preview">
          {preview?.problem !== undefined && (
            <>
              <p className="problem">{capitalise(preview.problem)}.</p>
              <code>
                {preview.text.slice(Math.max(0, preview.position - 40), preview.position)}
                <mark>{preview.text[preview.position] ?? ' '}</mark>
                {preview.text.slice(preview.position + 1, preview.position + 40)}
              </code>
            </>
          )}
          {preview?.changes && (
            <p>
              It makes {formatCount(preview.changes.length, 'change')} in {table}, and holds at{' '}
              {formatPercent(preview.share)} of all samples.
            </p>
          )}
        </div>
        {preview?.changes && preview.changes.length > 0 && <ChangeList {...props} changes={preview.changes} />}
        <div className="row">
          <button className="primary" disabled={preview?.text !== text || !preview.changes}>
            Save the rule
          </button>
          <button type="button" onClick={cancel}>
            Cancel
          </button>
        </div>
      </form>
    </Dialog>
  );
}
