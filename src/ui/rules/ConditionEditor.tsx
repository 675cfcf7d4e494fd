import { CONDITION_TESTS, type RuleCondition } from '../../model/triage';
import { truncate } from '../../model/format';

interface Props {
  conditions: RuleCondition[];
  /** What the step's own alerts would meet. */
  offered: RuleCondition[];
  onChange: (conditions: RuleCondition[]) => void;
}

const GROUPS = { entity: 'What it names', field: 'Its original fields' };

export function ConditionEditor({ conditions, offered, onChange }: Props) {
  return (
    <>
      {conditions.map((condition, i) => {
        const change = (changes: Partial<RuleCondition>): void =>
          onChange(conditions.with(i, { ...condition, ...changes }));
        const { name } = condition;
        return (
          <div key={i} className="condition" role="group" aria-label={`Condition on ${name}`}>
            <span title={name}>{name}</span>
            <select
              aria-label="Test"
              value={condition.test}
              onChange={({ target }) => change({ test: target.value as RuleCondition['test'] })}
            >
              {Object.entries(CONDITION_TESTS).map(([test, words]) => (
                <option key={test} value={test}>
                  {words}
                </option>
              ))}
            </select>
            <input
              aria-label="Value"
              value={condition.value}
              onChange={({ target }) => change({ value: target.value })}
            />
            <button
              type="button"
              className="quiet"
              aria-label="Remove the condition"
              onClick={() => onChange(conditions.toSpliced(i, 1))}
            >
              ✕
            </button>
          </div>
        );
      })}
      {offered.length > 0 && (
        <select
          aria-label="Add a condition"
          value=""
          onChange={({ target }) => onChange([...conditions, offered[Number(target.value)]])}
        >
          <option value="">Add a condition that every alert must meet…</option>
          {Object.entries(GROUPS)
            .filter(([group]) => offered.some(({ on }) => on === group))
            .map(([group, label]) => (
              <optgroup key={group} label={label}>
                {offered.map(
                  ({ on, name, value }, i) =>
                    on === group && (
                      <option key={i} value={i}>
                        {truncate(`${name}: ${value}`, 70)}
                      </option>
                    ),
                )}
              </optgroup>
            ))}
        </select>
      )}
    </>
  );
}
