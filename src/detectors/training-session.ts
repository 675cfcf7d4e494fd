import { v4 as randomId } from 'uuid';
import type { Checkpoint, Progress } from '../model/task';
import type { JobBudget } from './budget';
import type { TrainingCurve } from './curves';
import type { LeaderboardRow } from './detector';
import type { ThreadPool } from './thread-pool';

/** What can be shown of a training run before it ends. */
export interface InterimResults {
  leaderboard?: LeaderboardRow[];
  curves?: TrainingCurve[];
}

export type TrainingProgress = Progress & InterimResults;

/** One training run: its threads, its clock and its reports of progress. */
export class TrainingSession {
  /** The clock ended some step early, so another run may end otherwise. */
  wasCut = false;
  private progress: TrainingProgress = { doing: '' };
  private firstJobStart?: number;

  /** `budget` is in seconds from `start`. */
  constructor(
    readonly pool: ThreadPool,
    readonly seed: number,
    readonly budget: number,
    private readonly onProgress: (progress: TrainingProgress) => ReturnType<Checkpoint>,
    private readonly start = Date.now(),
  ) {}

  get seconds(): number {
    return (Date.now() - this.start) / 1000;
  }

  /** The job must end by this share of the time that was left when the first job began. */
  createJobBudget(share: number): JobBudget {
    const firstJobStart = (this.firstJobStart ??= Date.now());
    return { seed: this.seed, until: firstJobStart + share * (this.start + 1000 * this.budget - firstJobStart) };
  }

  /** Runs a job, and shows its curves as they grow. */
  async runWithCurves<T extends { wasCut: boolean }>(
    share: number,
    job: (jobBudget: JobBudget) => Promise<T>,
  ): Promise<T> {
    const channel = new BroadcastChannel(randomId());
    // A cancellation reaches the job through its pool.
    channel.onmessage = ({ data }: MessageEvent<TrainingCurve[]>) =>
      void this.reportProgress({ curves: data }).catch(() => undefined);
    return this.recordCutOff(
      await job({ ...this.createJobBudget(share), channel: channel.name }).finally(() => channel.close()),
    );
  }

  recordCutOff<T extends { wasCut: boolean }>(result: T): T {
    this.wasCut ||= result.wasCut;
    return result;
  }

  async beginStage(doing: string): Promise<void> {
    this.progress = { ...this.progress, doing };
    await this.reportProgress({});
  }

  async reportProgress(interim: InterimResults): Promise<void> {
    this.progress = { ...this.progress, ...interim, done: Math.min(1, this.seconds / this.budget) };
    await this.onProgress(this.progress);
  }
}
