import { findFieldByName } from '../../model/field-names';
import { noCheckpoint, type Checkpoint } from '../../model/task';
import { findColumnByRole } from '../../model/telemetry';
import { formatList, quoteText } from '../../model/format';
import { lowerBound } from '../../table/columns';
import type { TwinDetector } from '../detector';
import type { DetectorInputs } from '../inputs/table';
import type { AppliedDetector, DetectorExplanation, FootholdLookup, RaisedAlert, Predictions } from '../method';
import type { ThreadPool } from '../thread-pool';
import { findEpisodes, type Episode, type CompromiseCheck } from './episodes';
import { listTimes } from './readings';
import { runTwin, type TwinRun } from './run-twin';

export const TWIN_CLASSES = ['normal', 'anomaly', 'attack'];

const THREATS = {
  model: 'Unexplained process behaviour',
  limit: 'Unexplained process value past its limit',
  setpoint: 'Unsafe setpoint',
  held: 'Setpoint changed on a compromised controller',
  fault: 'Process fault on a compromised controller',
};
export const isTwinThreat = (name: string): boolean => Object.values(THREATS).includes(name);

/** Editing rules or limits makes a new detector of the same model, which need not run again. */
const runCache = new WeakMap<object, WeakMap<object, Promise<TwinRun>>>();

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
    const byModel = runCache.get(table.columns) ?? new WeakMap<object, Promise<TwinRun>>();
    runCache.set(table.columns, byModel);
    const known = byModel.get(learned.predictor);
    if (known) return known;
    const started = runTwin(learned, table, pool, checkpoint);
    byModel.set(learned.predictor, started);
    started.catch(() => byModel.delete(learned.predictor));
    return started;
  }

  /** With `twin`, as they would be under other rules or limits. */
  listEpisodes(run: TwinRun, twin = this.detector.learned): Episode[] {
    return findEpisodes(twin, run, this.isCompromised);
  }

  /** The controller of the worst tag that has one. */
  findDevice({ blame }: Episode): string {
    return blame.map(({ tag }) => this.detector.learned.knowledge.tags[tag].device).find(Boolean) ?? '';
  }

  async predict(rows: Uint32Array, pool: ThreadPool, checkpoint?: Checkpoint): Promise<Predictions> {
    const run = await this.prepare(pool, checkpoint);
    const episodes = this.listEpisodes(run);
    const episodeBySample = new Int32Array(run.series.length).fill(-1);
    episodes.forEach(({ from, to }, i) => episodeBySample.fill(i, from, to));
    const labels = new Uint8Array(rows.length);
    const scores = new Float32Array(rows.length);
    const alerts = new Map<number, RaisedAlert>();
    const times = listTimes(this.inputs.table);
    const alerted = new Set<Episode>();
    rows.forEach((row, i) => {
      const sample = this.findNearestSample(run, times[row]);
      const episode = episodes[episodeBySample[sample]] as Episode | undefined;
      const excess = (episode ? Math.max : Math.min)(1, run.excess[sample] || 0);
      [labels[i], scores[i]] = [episode ? TWIN_CLASSES.indexOf(episode.label) : 0, excess / (1 + excess)];
      if (!episode || alerted.has(episode)) return;
      alerted.add(episode);
      const isFault = episode.label === 'anomaly';
      if (isFault && !episode.blame.some(({ tag }, rank) => !rank && this.isCompromised(tag, episode.start))) return;
      alerts.set(i, {
        threat: THREATS[isFault ? 'fault' : episode.cause],
        target: this.findDevice(episode),
        severity: isFault ? 'high' : 'critical',
      });
    });
    return { labels, scores, alerts };
  }

  async explain(row: number, pool: ThreadPool): Promise<DetectorExplanation> {
    const run = await this.prepare(pool);
    const sample = this.findNearestSample(run, listTimes(this.inputs.table)[row]);
    const { label = 'normal', blame = [] } =
      this.listEpisodes(run).findLast(({ from, to }) => sample >= from && sample < to) ?? {};
    const excess = Math.max(1, run.excess[sample]);
    const reasons = blame.map(({ tag, share }) => ({
      feature: run.tags[tag].name,
      value: String(Number(run.series.columns[tag][sample].toPrecision(5))),
      share,
    }));
    return { label, score: excess / (1 + excess), reasons, measure: 'Shares of the blame' };
  }

  /** The nearest sample. A record with no time has none. */
  private findNearestSample({ series: { times } }: TwinRun, time: number): number {
    return Number.isNaN(time)
      ? -1
      : Math.min(
          times.length - 1,
          lowerBound(times.length, (i) => times[i], time - this.detector.learned.step / 2),
        );
  }
}
