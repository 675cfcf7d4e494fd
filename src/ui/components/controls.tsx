import type { ReactNode } from 'react';
import type { Severity } from '../../model/alerts';
import type { ChainNode, TriageStatus } from '../../model/chain';
import { VERDICTS, type Verdict } from '../../model/triage';
import { formatNumber } from '../../model/format';
import { findKeyCommand, runKeyCommand } from '../state/commands';
import { showPivot } from '../state/selection';

/** A button for a keyboard command, which shows its key. */
export function CommandButton({ command: key, children }: { command: string; children?: ReactNode }) {
  const label = findKeyCommand(key)?.label;
  return (
    <button
      title={label}
      aria-keyshortcuts={/^[A-Z]$/.test(key) ? `Shift+${key}` : key}
      onClick={() => runKeyCommand(key)}
    >
      {children ?? label} <kbd aria-hidden>{key}</kbd>
    </button>
  );
}

export function SegmentedControl<T extends string>({
  label,
  value,
  options,
  counts,
  onChange,
}: {
  label: string;
  value: T;
  options: Record<T, string>;
  counts?: Record<T, number>;
  onChange: (value: T) => void;
}) {
  return (
    <div className="choice" role="group" aria-label={label}>
      {(Object.keys(options) as T[]).map((option) => (
        <button key={option} type="button" aria-pressed={option === value} onClick={() => onChange(option)}>
          {options[option]}
          {counts && <span className="count"> {formatNumber(counts[option])}</span>}
        </button>
      ))}
    </div>
  );
}

export function DeviceLink({ name }: { name: string }) {
  return (
    <button className="link" onClick={() => showPivot({ type: 'device', value: name })}>
      {name}
    </button>
  );
}

export function Tag({ kind, children }: { kind: string; children?: ReactNode }) {
  return <span className={`tag ${kind.toLowerCase()}`}>{children ?? kind}</span>;
}

export function SeverityTag({ severity = 'unknown' }: { severity?: Severity }) {
  return severity !== 'unknown' && <Tag kind={severity} />;
}

function VerdictTag({ verdict }: { verdict: Verdict }) {
  return <Tag kind={verdict === 'escalated' ? verdict : 'verdict'}>{VERDICTS[verdict]}</Tag>;
}

/** Whatever sets a node apart from a plain observed one. */
export function NodeTags({ node }: { node: ChainNode }) {
  const { state, judgement, partlyJudged, isDisputed, isRoutine, indicators, hypothesis } = node;
  return (
    <>
      {state !== 'observed' && <Tag kind={state} />}
      {isRoutine && <Tag kind="greyed">routine</Tag>}
      {hypothesis?.support?.some(({ flagged }) => flagged.length) && <Tag kind="verdict">in telemetry</Tag>}
      {hypothesis?.confirmedBy !== undefined && <Tag kind="verdict">confirmed</Tag>}
      {judgement && <VerdictTag verdict={judgement.verdict} />}
      {indicators && <Tag kind="critical">indicator</Tag>}
      {isDisputed && <Tag kind="reopened">verdicts conflict</Tag>}
      {partlyJudged && <Tag kind="reopened">{formatNumber(partlyJudged.open)} not judged</Tag>}
    </>
  );
}

export function TriageStatusTags({ item }: { item: TriageStatus }) {
  const { status, judgement, newAlerts = 0, owner } = item;
  return (
    <>
      {status === 'reopened' && <Tag kind="reopened">reopened: {formatNumber(newAlerts)} new</Tag>}
      {status !== 'reopened' && judgement && <VerdictTag verdict={judgement.verdict} />}
      {owner && <Tag kind="owner">{owner}</Tag>}
    </>
  );
}

/** A line of phrases with ` · ` between them. It breaks between two phrases before it breaks within one. */
export function Phrases({ text }: { text: string }) {
  return text.split(/(?<= · )/).map((phrase, i) => (
    <span key={i} className="phrase">
      {phrase}
    </span>
  ));
}

export function EmptyState({ children }: { children: ReactNode }) {
  return <p className="empty">{children}</p>;
}
