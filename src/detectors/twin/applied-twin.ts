import { findFieldByName } from '../../model/field-names';
import { noCheckpoint, type Checkpoint } from '../../model/task';
import { findColumnByRole } from '../../model/telemetry';
import { formatList, quoteText } from '../../model/format';
import { memoize } from '../../table/groups';
import type { TwinDetector } from '../detector';
import type { DetectorInputs, TelemetryTable } from '../inputs/table';
import type { AppliedDetector, DetectorExplanation, FootholdLookup, RaisedAlert, Predictions } from '../method';
import type { ThreadPool } from '../thread-pool';
import type { CompromiseCheck, Episode } from './episodes';
import { ProcessMonitor } from './monitor';
import { listTimes } from './readings';
import { runTwin, type TwinRun } from './run-twin';
import type { Twin } from './schema';

export const TWIN_CLASSES = ['normal', 'anomaly', 'attack'];

const THREATS = {
  model: 'Unexplained process behaviour',
  limit: 'Unexplained process value past its limit',
  setpoint: 'Unsafe setpoint',
  foothold: 'Setpoint changed on a compromised controller',
  fault: 'Process fault on a compromised controller',
};
export const isTwinThreat = (name: string): boolean => Object.values(THREATS).includes(name);

/** Editing rules or limits makes a new detector of the same model, which need not run again. */
const getRunCache = memoize((_: TelemetryTable['columns']) => new WeakMap<Twin['predictor'], Promise<TwinRun>>());

/** From how far out a sample is, with the boundary at 1, to a score from 0 to 1. */
const toScore = (excess: number): number => excess / (1 + excess);

export class AppliedTwin implements AppliedDetector {
  private readonly isCompromised: CompromiseCheck;

  constructor(
    readonly detector: TwinDetector,
    readonly inputs: DetectorInputs,
    findFoothold: FootholdLookup = () => () => false,
  ) {
    const footholdChecks = detector.learned.knowledge.tags.map(({ device }) => findFoothold(device));
    this.isCompromised = (tag, time) => footholdChecks[tag](time);
  }

  get missingInputs(): string | undefined {
    const { table } = this.inputs;
    const names = findColumnByRole(table, 'value')
      ? (findColumnByRole(table, 'tag')?.texts ?? [])
      : table.columns.map(({ name }) => name);
    const absent = this.detector.learned.tags.filter(({ name }) => findFieldByName(names, name) === undefined);
    if (absent.length)
      return `it has no tag ${formatList(
        absent.map(({ name }) => quoteText(name)),
        4,
      )}`;
    return this.detector.roles.time && !table.time ? 'no column is known to hold its times' : undefined;
  }

  prepare(pool: ThreadPool, checkpoint: Checkpoint = noCheckpoint): Promise<TwinRun> {
    const { table } = this.inputs;
    const { learned } = this.detector;
    const runByModel = getRunCache(table.columns);
    const known = runByModel.get(learned.predictor);
    if (known) return known;
    const started = runTwin(learned, table, pool, checkpoint);
    runByModel.set(learned.predictor, started);
    started.catch(() => runByModel.delete(learned.predictor));
    return started;
  }

  async monitor(pool: ThreadPool, checkpoint?: Checkpoint): Promise<ProcessMonitor> {
    return new ProcessMonitor(this.detector.learned, await this.prepare(pool, checkpoint), this.isCompromised);
  }

  async predict(rows: Uint32Array, pool: ThreadPool, checkpoint?: Checkpoint): Promise<Predictions> {
    const monitor = await this.monitor(pool, checkpoint);
    const { run, episodes } = monitor;
    const episodeBySample = new Int32Array(run.series.length).fill(-1);
    episodes.forEach(({ from, to }, i) => episodeBySample.fill(i, from, to));
    const labels = new Uint8Array(rows.length);
    const scores = new Float32Array(rows.length);
    const times = listTimes(this.inputs.table);
    // An export may have its newest rows first.
    const earliestPlaces = new Map<Episode, number>();
    rows.forEach((row, i) => {
      const sample = monitor.findSample(times[row]);
      const episode = episodes[episodeBySample[sample]] as Episode | undefined;
      const excess = run.excess[sample] || 0;
      // An episode's edges are found in hindsight, so a score is kept on its label's side of the boundary.
      scores[i] = toScore(episode ? Math.max(1, excess) : Math.min(1, excess));
      if (!episode) return;
      labels[i] = TWIN_CLASSES.indexOf(episode.label);
      const earliest = earliestPlaces.get(episode);
      if (earliest === undefined || times[row] < times[rows[earliest]]) earliestPlaces.set(episode, i);
    });
    const alerts = new Map<number, RaisedAlert>();
    for (const [episode, place] of earliestPlaces) {
      const alert = this.createAlert(episode, monitor.findDevice(episode));
      if (alert) alerts.set(place, alert);
    }
    return { labels, scores, alerts };
  }

  async explain(row: number, pool: ThreadPool): Promise<DetectorExplanation> {
    const monitor = await this.monitor(pool);
    const { run, episodes } = monitor;
    const sample = monitor.findSample(listTimes(this.inputs.table)[row]);
    const { label = 'normal', blame = [] } = episodes.findLast(({ from, to }) => sample >= from && sample < to) ?? {};
    const reasons = blame.map(({ tag, share }) => ({
      feature: run.tags[tag].name,
      value: String(Number(run.series.columns[tag][sample].toPrecision(5))),
      share,
    }));
    return { label, score: toScore(Math.max(1, run.excess[sample])), reasons, measure: 'Shares of the blame' };
  }

  /** An expected anomaly is an alert only if the controller of its worst tag is compromised. */
  private createAlert({ label, cause, blame, start }: Episode, target: string): RaisedAlert | undefined {
    if (label === 'attack') return { threat: THREATS[cause], target, severity: 'critical' };
    return this.isCompromised(blame[0].tag, start) ? { threat: THREATS.fault, target, severity: 'high' } : undefined;
  }
}
