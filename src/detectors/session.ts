import { v4 as randomId } from 'uuid';
import type { Checkpoint, Progress } from '../model/task';
import type { Allowance } from './budget';
import type { Curve } from './curves';
import type { Standing } from './detector';
import type { Pool } from './pool';

/** What can be shown of a training run before it ends. */
export interface Interim {
  leaderboard?: Standing[];
  curves?: Curve[];
}

export type TrainingProgress = Progress & Interim;

/** One training run: its threads, its clock and its audience. */
export class Session {
  /** The clock ended some step early, so another run may end otherwise. */
  wasCut = false;
  private progress: TrainingProgress = { doing: '' };
  private origin?: number;

  /** `budget` is in seconds from `start`. */
  constructor(
    readonly pool: Pool,
    readonly seed: number,
    readonly budget: number,
    private readonly watch: (progress: TrainingProgress) => ReturnType<Checkpoint>,
    private readonly start = Date.now(),
  ) {}

  get seconds(): number {
    return (Date.now() - this.start) / 1000;
  }

  /** Until this share is gone of the time that reading and preparing have left. */
  allowance(share: number): Allowance {
    const origin = (this.origin ??= Date.now());
    return { seed: this.seed, until: origin + share * (this.start + 1000 * this.budget - origin) };
  }

  /** Runs a job, and shows its curves as they grow. */
  async watched<T extends { wasCut: boolean }>(share: number, job: (allowance: Allowance) => Promise<T>): Promise<T> {
    const channel = new BroadcastChannel(randomId());
    // A cancellation reaches the job through its pool.
    channel.onmessage = ({ data }: MessageEvent<Curve[]>) => void this.show({ curves: data }).catch(() => undefined);
    return this.heed(await job({ ...this.allowance(share), channel: channel.name }).finally(() => channel.close()));
  }

  heed<T extends { wasCut: boolean }>(result: T): T {
    this.wasCut ||= result.wasCut;
    return result;
  }

  async begin(doing: string): Promise<void> {
    this.progress = { ...this.progress, doing };
    await this.show({});
  }

  async show(interim: Interim): Promise<void> {
    this.progress = { ...this.progress, ...interim, done: Math.min(1, this.seconds / this.budget) };
    await this.watch(this.progress);
  }
}
