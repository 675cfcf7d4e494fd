import type { Jobs } from './jobs';

export type JobRunner = (name: keyof Jobs, args: unknown[]) => Promise<unknown>;

export interface PoolThread {
  call: JobRunner;
  stop(): void;
}

/** Runs jobs on up to `size` threads, which start when they are first needed. */
export class ThreadPool {
  private readonly threads: PoolThread[] = [];
  private readonly idle: PoolThread[] = [];
  private readonly waiting: ((thread: PoolThread) => void)[] = [];
  private readonly closing = new AbortController();
  private readonly closed = new Promise<never>((_, reject) =>
    this.closing.signal.addEventListener('abort', () => reject(this.closing.signal.reason as Error)),
  );

  constructor(
    readonly size: number,
    private readonly start: (fail: (reason: unknown) => void) => PoolThread,
  ) {
    this.closed.catch(() => undefined);
  }

  /** A pool for as long as the work takes. Aborting the signal stops its threads at once. */
  static async withPool<T>(
    size: number,
    start: ThreadPool['start'],
    work: (pool: ThreadPool) => Promise<T>,
    signal?: AbortSignal,
  ): Promise<T> {
    const pool = new ThreadPool(size, start);
    signal?.addEventListener('abort', () => pool.close(signal.reason));
    return work(pool).finally(() => pool.close());
  }

  async run<N extends keyof Jobs>(name: N, ...args: Parameters<Jobs[N]>): Promise<Awaited<ReturnType<Jobs[N]>>> {
    this.closing.signal.throwIfAborted();
    const thread = await Promise.race([this.closed, this.acquireThread()]);
    try {
      return (await Promise.race([this.closed, thread.call(name, args)])) as Awaited<ReturnType<Jobs[N]>>;
    } finally {
      const next = this.waiting.shift();
      if (next) next(thread);
      else this.idle.push(thread);
    }
  }

  /** Works through `count` items in pieces of `size`, as many at a time as there are threads. */
  async forEachChunk(count: number, size: number, work: (from: number, to: number) => Promise<void>): Promise<void> {
    let next = 0;
    const runLane = async (): Promise<void> => {
      while (next < count) {
        const from = next;
        next += size;
        await work(from, Math.min(count, next));
      }
    };
    await Promise.all(Array.from({ length: this.size }, runLane));
  }

  /** Stops the threads at once. Every job that has not finished fails with the reason. */
  private close(reason?: unknown): void {
    this.closing.abort(reason);
    for (const thread of this.threads.splice(0)) thread.stop();
  }

  private acquireThread(): PoolThread | Promise<PoolThread> {
    if (!this.idle.length && this.threads.length < this.size) {
      const thread = this.start((reason) => this.close(reason));
      this.threads.push(thread);
      return thread;
    }
    return this.idle.pop() ?? new Promise((resolve) => this.waiting.push(resolve));
  }
}

export const runJobInline: JobRunner = async (name, args) =>
  ((await import('./jobs')).JOBS[name] as (...rest: unknown[]) => unknown)(...args);

/** For work too small to be worth a thread. */
export const createInlinePool = (): ThreadPool =>
  new ThreadPool(1, () => ({ call: runJobInline, stop: () => undefined }));
