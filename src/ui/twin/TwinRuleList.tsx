import type { TwinRule } from '../../model/twin';
import { Card } from '../components/StatsTable';
import { editTwin } from '../state/detectors';
import type { TwinRuleDraft } from './TwinRuleDialog';

const TEMPLATES: Record<string, (tag: string, span: string) => string> = {
  'Stuck sensor': (tag, span) => `always[0, ${span}] abs(change(${tag})) < 0.000001`,
  'Sensor drops out': (tag, span) => `always[0, ${span}] ${tag} < 0.001`,
  'Slow wear': (tag, span) => `always[0, ${span}] (drift(${tag}) < 0 and abs(residual(${tag})) < 4)`,
  'Dip that recovers': (tag, span) => `drift(${tag}) < 0 until[0, ${span}] abs(drift(${tag})) < 0.5`,
};

interface Props {
  name: string;
  /** The tag for the templates, as a rule spells it, and the time between samples. */
  tag: string;
  step: number;
  rules: TwinRule[];
  onDraft: (draft: TwinRuleDraft) => void;
}

export function TwinRuleList({ name, tag, step, rules, onDraft }: Props) {
  const span = `${Math.ceil((12 * step) / 1000)}s`;
  return (
    <Card
      title="Expected anomalies"
      about="Faults and other abnormal things that are no attack, as rules in signal temporal logic."
    >
      <ul className="runs" aria-label="Rules">
        {rules.map((rule, place) => (
          <li key={place} className="row">
            <b>{rule.name}</b> <code className="spacer">{rule.text}</code>
            <button onClick={() => onDraft({ rule, old: rule })}>Edit</button>
            <button onClick={() => void editTwin(name, { type: 'rule', old: rule })}>Delete</button>
          </li>
        ))}
      </ul>
      <div className="row">
        <span className="muted">Start from a template:</span>
        {Object.entries(TEMPLATES).map(([template, formatRule]) => (
          <button key={template} onClick={() => onDraft({ rule: { name: template, text: formatRule(tag, span) } })}>
            {template}
          </button>
        ))}
      </div>
    </Card>
  );
}
