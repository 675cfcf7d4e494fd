// The consistency twin: which parts of an abnormal stretch fit a rule for an expected anomaly.
import type { BoundCrossing } from './excess';
import { computeRobustness, type RuleTrace } from './logic/robustness';
import { parseTwinRule } from './logic/parse';
import { findFormulaScope, type FormulaScope } from './logic/scope';
import type { Twin } from './schema';
import { findDirectionChange } from './fault-direction';
import type { TwinRun } from './run-twin';
import { createRuleTrace, type AbnormalStretch } from './stretches';
import { SMOOTHING_WINDOW, type SampleSpan } from './window';

export interface StretchSegment extends SampleSpan {
  /** The expected anomaly that it fits. */
  rule?: string;
  /** For one that follows an anomaly: the tags that were in line until then. */
  suspects?: number[];
}

/** The indicators take this many samples to come back once a fault has ended. */
const GRACE_SAMPLES = 2 * SMOOTHING_WINDOW;

/** A rule, run over a trace. */
class EvaluatedRule {
  private readonly holds: Uint8Array;
  private readonly signals: FormulaScope['signals'];
  /** How many samples it looks ahead. */
  private readonly horizon: number;

  constructor(
    readonly name: string,
    text: string,
    private readonly twin: Twin,
    trace: RuleTrace,
  ) {
    const formula = parseTwinRule(text, twin.tags);
    const { signals, horizon } = findFormulaScope(formula);
    // Infinity says that it holds only for lack of samples.
    this.holds = new Uint8Array(
      computeRobustness(formula, trace).map((value) => Number(value > 0 && value < Infinity)),
    );
    this.signals = signals;
    this.horizon = Math.ceil(horizon / twin.step);
  }

  /** It must hold where the trouble starts, or at the latest a window after the alarm. */
  fits({ from, to }: SampleSpan, alarm = from): boolean {
    return this.holds.subarray(from, Math.min(to, alarm + SMOOTHING_WINDOW)).includes(1);
  }

  /** The first sample that it no longer explains, or else the span's end. */
  findEnd({ from, to }: SampleSpan, alarm: number): number {
    let last = alarm;
    for (let sample = from; sample < to; sample++) {
      if (this.holds[sample] && sample + this.horizon < this.holds.length) last = Math.max(last, sample);
      else if (sample > last + this.horizon + GRACE_SAMPLES) return sample;
    }
    return to;
  }

  /** It explains whatever goes wrong within the time that it describes, and later the signals that it names. */
  explains({ sample, tag, indicator }: BoundCrossing, alarm: number): boolean {
    const { tags, dynamics } = this.twin;
    if (tags[tag].role === 'setpoint') return false;
    if (sample - alarm <= SMOOTHING_WINDOW + this.horizon) return true;
    // The drift of a tag that has no state-space model is its residual.
    const drift = dynamics.outputs.some((output) => output.tag === tag) ? 'drift' : 'residual';
    const indicators = { value: 'value', change: 'change', residual: 'residual', jump: 'residual', drift };
    const named = this.signals.filter((signal) => signal.tag === tag).map(({ kind }) => indicators[kind]);
    const isNamed = indicator === 'level' ? named.length > 0 : named.includes(indicator);
    return isNamed && this.fits({ from: sample, to: Infinity });
  }
}

/**
 * A rule explains a stretch only while it goes on holding, and until something goes wrong that it does not explain.
 * Then a new segment starts, or else a standing fault would be cover for any attack.
 */
function splitStretch(
  stretch: AbnormalStretch,
  rules: EvaluatedRule[],
  findDirectionChangeIn: (span: SampleSpan) => number,
): StretchSegment[] {
  const { to, crossings } = stretch;
  let { alarm } = stretch;
  let rule = rules.find((candidate) => candidate.fits(stretch, alarm));
  const segments: StretchSegment[] = [{ from: stretch.from, to, rule: rule?.name }];
  while (rule) {
    const last = segments[segments.length - 1];
    const current = rule;
    const ruleEnd = current.findEnd(last, alarm);
    const directionChange = findDirectionChangeIn({ from: last.from, to: ruleEnd });
    const laterCrossings = crossings.filter(({ sample }) => sample > last.from && sample < directionChange);
    const unexplained = laterCrossings.find((crossing) => !current.explains(crossing, alarm));
    const from = unexplained?.sample ?? directionChange;
    if (from === to) break;
    // A rule that held before cannot be what went wrong now. But it may go on where another has ended.
    rule = rules.find((other) => other.fits({ from, to }) && !(from < ruleEnd && other.fits(last, alarm)));
    const suspects = unexplained && crossings.filter(({ sample }) => sample >= from).map(({ tag }) => tag);
    last.to = from;
    alarm = from;
    segments.push({ from, to, rule: rule?.name, suspects });
  }
  return segments;
}

export function splitStretches(stretches: AbnormalStretch[], twin: Twin, run: TwinRun): StretchSegment[] {
  if (!stretches.length) return [];
  const trace = createRuleTrace(run, stretches);
  const rules = twin.knowledge.rules.map(({ name, text }) => new EvaluatedRule(name, text, twin, trace));
  return stretches.flatMap((stretch) =>
    splitStretch(stretch, rules, (span) => findDirectionChange(span, run.deviations, twin)),
  );
}
