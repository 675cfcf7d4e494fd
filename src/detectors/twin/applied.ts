import { fieldCalled } from '../../model/names';
import { unwatched, type Checkpoint } from '../../model/task';
import { columnIn } from '../../model/telemetry';
import { listed, quoted } from '../../model/words';
import { lowerBound } from '../../table/columns';
import type { TwinDetector } from '../detector';
import type { Inputs } from '../inputs/table';
import type { Applied, Explanation, FindHold, Raised, Verdicts } from '../method';
import type { Pool } from '../pool';
import { findEpisodes, type Episode, type Held } from './episodes';
import { listTimes } from './readings';
import { watch, type Watch } from './watch';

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
const watches = new WeakMap<object, WeakMap<object, Promise<Watch>>>();

export class AppliedTwin implements Applied {
  private readonly isHeld: Held;

  constructor(
    readonly detector: TwinDetector,
    readonly inputs: Inputs,
    findHold: FindHold = () => () => false,
  ) {
    const holds = detector.learned.knowledge.tags.map(({ device }) => findHold(device));
    this.isHeld = (tag, time) => holds[tag](time);
  }

  get lack(): string | undefined {
    const { table } = this.inputs;
    const names = columnIn(table, 'value')
      ? (columnIn(table, 'tag')?.texts ?? [])
      : table.columns.map(({ name }) => name);
    const absent = this.detector.learned.tags.filter(({ name }) => fieldCalled(names, name) === undefined);
    if (absent.length)
      return `it has no tag ${listed(
        absent.map(({ name }) => quoted(name)),
        4,
      )}`;
    return this.detector.roles.time && !table.time ? 'no column is known to hold its times' : undefined;
  }

  prepare(pool: Pool, checkpoint: Checkpoint = unwatched): Promise<Watch> {
    const { table } = this.inputs;
    const { learned } = this.detector;
    const byModel = watches.get(table.columns) ?? new WeakMap<object, Promise<Watch>>();
    watches.set(table.columns, byModel);
    const known = byModel.get(learned.predictor);
    if (known) return known;
    const started = watch(learned, table, pool, checkpoint);
    byModel.set(learned.predictor, started);
    started.catch(() => byModel.delete(learned.predictor));
    return started;
  }

  /** With `twin`, as they would be under other rules or limits. */
  episodes(watched: Watch, twin = this.detector.learned): Episode[] {
    return findEpisodes(twin, watched, this.isHeld);
  }

  /** The controller of the worst tag that has one. */
  findDevice({ blame }: Episode): string {
    return blame.map(({ tag }) => this.detector.learned.knowledge.tags[tag].device).find(Boolean) ?? '';
  }

  async judge(rows: Uint32Array, pool: Pool, checkpoint?: Checkpoint): Promise<Verdicts> {
    const watched = await this.prepare(pool, checkpoint);
    const episodes = this.episodes(watched);
    const episodeAt = new Int32Array(watched.series.length).fill(-1);
    episodes.forEach(({ from, to }, i) => episodeAt.fill(i, from, to));
    const [labels, scores, alerts] = [
      new Uint8Array(rows.length),
      new Float32Array(rows.length),
      new Map<number, Raised>(),
    ];
    const [times, told] = [listTimes(this.inputs.table), new Set<Episode>()];
    rows.forEach((row, i) => {
      const sample = this.sampleAt(watched, times[row]);
      const episode = episodes[episodeAt[sample]] as Episode | undefined;
      const excess = (episode ? Math.max : Math.min)(1, watched.excess[sample] || 0);
      [labels[i], scores[i]] = [episode ? TWIN_CLASSES.indexOf(episode.label) : 0, excess / (1 + excess)];
      if (!episode || told.has(episode)) return;
      told.add(episode);
      const isFault = episode.label === 'anomaly';
      if (isFault && !episode.blame.some(({ tag }, rank) => !rank && this.isHeld(tag, episode.start))) return;
      alerts.set(i, {
        threat: THREATS[isFault ? 'fault' : episode.cause],
        target: this.findDevice(episode),
        severity: isFault ? 'high' : 'critical',
      });
    });
    return { labels, scores, alerts };
  }

  async explain(row: number, pool: Pool): Promise<Explanation> {
    const watched = await this.prepare(pool);
    const sample = this.sampleAt(watched, listTimes(this.inputs.table)[row]);
    const { label = 'normal', blame = [] } =
      this.episodes(watched).findLast(({ from, to }) => sample >= from && sample < to) ?? {};
    const excess = Math.max(1, watched.excess[sample]);
    const reasons = blame.map(({ tag, share }) => ({
      feature: watched.tags[tag].name,
      value: String(Number(watched.series.columns[tag][sample].toPrecision(5))),
      share,
    }));
    return { label, score: excess / (1 + excess), reasons, measure: 'Shares of the blame' };
  }

  /** The nearest sample. A record with no time has none. */
  private sampleAt({ series: { times } }: Watch, time: number): number {
    return Number.isNaN(time)
      ? -1
      : Math.min(
          times.length - 1,
          lowerBound(times.length, (i) => times[i], time - this.detector.learned.step / 2),
        );
  }
}
