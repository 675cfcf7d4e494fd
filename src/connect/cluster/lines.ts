// Joins like alerts that are close in time into the lines of a part, which import/formats/bursts.ts reads.
import { BURST_GAP } from '../../model/bursts';
import { HOUR } from '../../model/time';
import { getOrCreate } from '../../table/groups';
import type { AlertFacts, ObservedPort } from './reader';

/** A scan names another URL in each alert. Past this many sets of details in an hour, the rest share one line. */
export const MAX_VARIANTS = 100;
const MAX_HINTS = 50;
const FIRST_CLIENT_PORT = 1024;

export interface AlertTimeSpan {
  time: number;
  until: number;
  /** The same span in the date field by which the documents are searched. */
  clockTime: number;
  clockUntil: number;
}

interface AlertRun extends AlertTimeSpan, Pick<AlertFacts, 'port' | 'sourcePort'> {
  alerts: number;
}

/** A verdict knows a line by its `time` and `match`, so those must not change when the line grows. */
export interface BurstLine {
  time: number;
  until: number;
  alerts: number;
  /** The span in the date field by which its documents are searched, if that differs. */
  clock?: { time: number; until: number };
  match: AlertFacts['core'] & AlertFacts['details'] & { moreDetails?: true };
}

const joinPorts = (one: ObservedPort, other: ObservedPort): ObservedPort => ({
  value: one.value,
  varies: one.varies || other.varies || one.value !== other.value,
});

/** Adds a run to the list, as part of the last one if no gap lies between them. */
function appendRun(runs: AlertRun[], run: AlertRun): void {
  const last = runs.at(-1);
  if (!last || run.time < last.time || run.time - last.until > BURST_GAP) {
    runs.push(run);
    return;
  }
  last.until = Math.max(last.until, run.until);
  last.clockTime = Math.min(last.clockTime, run.clockTime);
  last.clockUntil = Math.max(last.clockUntil, run.clockUntil);
  last.alerts += run.alerts;
  last.port = joinPorts(last.port, run.port);
  last.sourcePort = joinPorts(last.sourcePort, run.sourcePort);
}

/** A server's answers go to many client ports. One of those is kept, so that the analysis can turn the line round. */
function choosePorts({ port, sourcePort }: AlertRun): { port?: number; sourcePort?: number } {
  const from = sourcePort.varies ? 0 : sourcePort.value;
  const mayBeAnswer = from > 0 && from < port.value && port.value >= FIRST_CLIENT_PORT;
  const to = !port.varies || mayBeAnswer ? port.value : 0;
  return { port: to || undefined, sourcePort: from || undefined };
}

export class BurstLineBuilder {
  lineCount = 0;
  /** By the JSON of their `match`. */
  private readonly series = new Map<string, { signature: string; runs: AlertRun[] }>();
  private readonly variants = new Map<string, Set<string>>();
  private readonly hints = new Map<string, { technique: Set<string>; class: Set<string> }>();

  add(facts: AlertFacts, span: AlertTimeSpan, documents: number): void {
    const { core, port, sourcePort, weight } = facts;
    const { runs } = getOrCreate(this.series, this.serialiseMatch(facts, span.time), () => ({
      signature: core.signature,
      runs: [],
    }));
    const before = runs.length;
    appendRun(runs, { ...span, port, sourcePort, alerts: documents * weight });
    this.lineCount += runs.length - before;
    this.addHints(facts);
  }

  addHints({ core, hints }: AlertFacts): void {
    for (const { text, isAttack } of hints) {
      const signatureHints = getOrCreate(this.hints, core.signature, () => ({
        technique: new Set<string>(),
        class: new Set<string>(),
      }));
      const texts = isAttack ? signatureHints.technique : signatureHints.class;
      if (texts.size < MAX_HINTS) texts.add(text);
    }
  }

  /** As JSON Lines. */
  finish(): Blob {
    const lines: string[] = [];
    for (const [match, { signature, runs }] of this.series) {
      const signatureHints = this.hints.get(signature);
      const joinHints = (texts: Iterable<string> = []): string | undefined => [...texts].sort().join() || undefined;
      const hints = { technique: joinHints(signatureHints?.technique), class: joinHints(signatureHints?.class) };
      const joined: AlertRun[] = [];
      for (const run of runs.sort((a, b) => a.time - b.time)) appendRun(joined, run);
      for (const run of joined) {
        const { time, until, alerts, clockTime, clockUntil } = run;
        const clock = clockTime === time && clockUntil === until ? undefined : { time: clockTime, until: clockUntil };
        const line = JSON.stringify({ time, until, alerts, clock, ...choosePorts(run), ...hints });
        lines.push(`${line.slice(0, -1)},"match":${match}}\n`);
      }
    }
    return new Blob([lines.join('')]);
  }

  private serialiseMatch({ core, details }: AlertFacts, time: number): string {
    const whole = JSON.stringify({ ...core, ...details });
    if (!Object.keys(details).length) return whole;
    const shared = JSON.stringify({ ...core, moreDetails: true });
    const variants = getOrCreate(this.variants, `${Math.floor(time / HOUR)}${shared}`, () => new Set());
    if (variants.size < MAX_VARIANTS) variants.add(whole);
    return variants.has(whole) ? whole : shared;
  }
}
