import { useEffect, useState, type SyntheticEvent } from 'react';
import { DAY, HOUR, type Period } from '../../model/time';
import { formatCount } from '../../model/format';
import type { QueryResult, RuleBasis, RuleDraft } from '../../worker/api';
import { SegmentedControl } from '../components/controls';
import { closeDialog, Dialog } from '../components/Dialog';
import { DraftInput } from '../components/DraftInput';
import { readSubmittedForm } from '../components/form';
import { useClock } from '../components/time';
import { formatTimeField, LATEST_FIELD_TIME } from '../components/time-field';
import { useDebounced } from '../components/useDebounced';
import { submitCommand } from '../state/actions';
import { getRuleDraftKey } from '../state/draft-keys';
import { dropDrafts, dropDraftsAfter, setDraft, useDrafts } from '../state/drafts';
import { engine, useEngineQuery } from '../state/engine';
import { ConditionEditor } from './ConditionEditor';
import { applyRuleDrafts, listRulePartKeys, toRuleDrafts } from './rule-drafts';
import './rules.css';

type Choices = QueryResult<'ruleChoices'>;

const DEFAULT_RULE_LIFETIME = 30 * DAY;
const DEBOUNCE_MS = 200;
const KEEPS_ALL = { threat: true, source: true, target: true };

function TimeField({ label, value, onChange }: { label: string; value: number; onChange: (time: number) => void }) {
  const clock = useClock();
  function read(wall: string): void {
    if (wall) onChange(clock.parse(wall));
  }
  return (
    <label>
      {label} ({clock.zone})
      <input
        type="datetime-local"
        required
        max={LATEST_FIELD_TIME}
        defaultValue={formatTimeField(clock, value)}
        onChange={({ target }) => read(target.value)}
      />
    </label>
  );
}

function proposePeriods({ period, edited }: Choices): Record<'expiry' | 'window', Period> {
  const now = Date.now();
  const { start, end } = period ?? { start: now, end: now };
  const periods = {
    expiry: { start: 0, end: Math.ceil((Math.max(now, end) + DEFAULT_RULE_LIFETIME) / DAY) * DAY },
    window: { start: Math.floor(start / HOUR) * HOUR, end: Math.floor(end / HOUR + 1) * HOUR },
  };
  const own = edited?.rule;
  return own ? { ...periods, [own.start ? 'window' : 'expiry']: { start: own.start, end: own.end } } : periods;
}

function createDraft({ basis, edited }: Choices, expiry: Period, proposed = KEEPS_ALL): RuleDraft {
  if (!edited) return { ...basis, keeps: proposed, ...expiry };
  const { threat, source, target, conditions, start, end } = edited.rule;
  const keeps = { threat: threat !== undefined, source: source !== undefined, target: target !== undefined };
  return { ...basis, keeps, conditions, start, end };
}

function describePreview({ alerts, bursts, chained, spared, missesNode, text }: QueryResult<'rulePreview'>): string {
  return [
    `It matches ${formatCount(alerts, 'alert')} in ${formatCount(bursts, 'burst')}${chained ? `, of which ${chained} now in a chain` : ''}: ${text}.`,
    ...(spared ? [`It will not grey ${formatCount(spared, 'burst')} known to be hostile.`] : []),
    ...(missesNode ? ['It does not cover the step that you selected.'] : []),
  ].join(' ');
}

function RuleForm({ choices, keeps }: { choices: Choices } & Pick<RuleBasis, 'keeps'>) {
  const { parts, edited } = choices;
  const [periods] = useState(() => proposePeriods(choices));
  const [offered] = useState(() => createDraft(choices, periods.expiry, keeps));
  const id = offered.replaces ?? offered.node ?? '';
  const [draft, setShown] = useState(() => applyRuleDrafts(useDrafts.getState().drafts, id, offered));
  const listPartKeys = (): string[] => listRulePartKeys(useDrafts.getState().drafts, id);
  function change(next: RuleDraft): void {
    setShown(next);
    const typed = toRuleDrafts(id, next, offered);
    for (const key of [...listPartKeys(), ...Object.keys(typed)]) setDraft(key, typed[key]);
  }
  // A condition on a field reads the files again, so the preview waits until typing pauses.
  const previewed = useDebounced(draft, DEBOUNCE_MS);
  const { data: preview, error, isFetching } = useEngineQuery('rulePreview', [previewed]);
  useEffect(() => () => void engine.query('cancelRulePreview', []), []);
  const clock = useClock();
  const outcome = error?.message ?? (preview && clock.localiseTimes(describePreview(preview)));
  const mode = draft.start ? 'window' : 'expiry';
  const renderCheckbox = (key: keyof RuleDraft['keeps'], text: string) => (
    <label className="check">
      <input
        type="checkbox"
        checked={draft.keeps[key]}
        onChange={({ target }) => change({ ...draft, keeps: { ...draft.keeps, [key]: target.checked } })}
      />{' '}
      {text}
    </label>
  );
  const noteKey = getRuleDraftKey(id);
  function save(event: SyntheticEvent<HTMLFormElement>): void {
    const submission = submitCommand({ type: 'rule', draft }, readSubmittedForm(event)('note'));
    void dropDraftsAfter(submission, [noteKey, ...listPartKeys()]).then((isDone) => isDone && closeDialog());
  }
  function cancel(): void {
    dropDrafts([noteKey, ...listPartKeys()]);
    closeDialog();
  }
  return (
    <form className="form" onSubmit={save}>
      <label>
        Why is it known?
        <DraftInput
          draftKey={noteKey}
          name="note"
          placeholder="Such as: the nightly vulnerability scan"
          defaultValue={edited?.note}
        />
      </label>
      {parts.threat !== undefined && renderCheckbox('threat', `Only the threat ${parts.threat}`)}
      {parts.source && renderCheckbox('source', `Only from ${parts.source.ids[0]}`)}
      {parts.source === null && renderCheckbox('source', 'Only alerts that name no source')}
      {parts.target && renderCheckbox('target', `Only on ${parts.target.ids[0]}`)}
      <ConditionEditor
        conditions={draft.conditions ?? []}
        offered={choices.conditions}
        onChange={(conditions) => change({ ...draft, conditions })}
      />
      <SegmentedControl
        label="When"
        value={mode}
        options={{ expiry: 'Until it expires', window: 'In a maintenance window' }}
        onChange={(value) => change({ ...draft, ...periods[value] })}
      />
      <div key={mode} className="row">
        {mode === 'window' && (
          <TimeField label="From" value={draft.start} onChange={(start) => change({ ...draft, start })} />
        )}
        <TimeField label="Until" value={draft.end} onChange={(end) => change({ ...draft, end })} />
      </div>
      <p
        role="status"
        data-conditions={isFetching ? undefined : previewed.conditions?.length}
        className={error || preview?.chained ? 'rule-preview problem' : 'rule-preview'}
      >
        {isFetching && previewed.conditions?.length ? 'Counting what it matches…' : outcome}
      </p>
      <div className="row">
        <button className="primary" disabled={error !== null && previewed === draft}>
          {edited ? 'Save the rule' : 'Make the rule'}
        </button>
        <button type="button" onClick={cancel}>
          Cancel
        </button>
        <span className="muted">It hides nothing, and can be undone.</span>
      </div>
    </form>
  );
}

export function RuleDialog({ node, replaces, keeps }: RuleBasis) {
  const { data: choices, error } = useEngineQuery('ruleChoices', [{ node, replaces }]);
  if (!choices && !error) return null;
  return (
    <Dialog title={replaces === undefined ? 'Mark as known activity' : 'Edit the rule'} size="medium">
      {choices ? <RuleForm choices={choices} keeps={keeps} /> : <p className="problem">{error?.message}</p>}
    </Dialog>
  );
}
