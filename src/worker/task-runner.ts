import { createCancelledError, type Checkpoint, type Progress } from '../model/task';

/** Drawing the progress takes time from the work, where cores are few. */
const REPORT_INTERVAL_MS = 200;
const PAUSE_INTERVAL_MS = 60;
/** How long cancelled work has to stop by itself. After that it is left behind, and fails at its next checkpoint. */
const CANCEL_GRACE_MS = 1000;
/** Work that holds up other work for this long is shown, so that it can be cancelled. */
const SHOW_BLOCKING_AFTER_MS = 3000;

type Work<T> = (checkpoint: Checkpoint, signal: AbortSignal) => Promise<T> | T;

interface Task {
  controller: AbortController;
  progress?: Progress;
}

class Queue {
  private last: Promise<unknown> = Promise.resolve();

  add<T>(work: () => Promise<T>): Promise<T> {
    const result = this.last.then(work);
    this.last = result.catch(() => undefined);
    return result;
  }
}

/** Runs long work where the page can watch it and cancel it. */
export class TaskRunner {
  private readonly changeQueue = new Queue();
  private readonly readQueue = new Queue();
  private readonly running = new Set<Task>();

  constructor(
    private readonly report: (progress: Progress | null) => void,
    private readonly onAbandoned?: () => void,
  ) {}

  /** Runs the work after all earlier changes, since each builds on the last. */
  queueChange<T>(work: Work<T>): Promise<T> {
    const blockedTimer = setTimeout(() => this.reportBlockingTasks(), SHOW_BLOCKING_AFTER_MS);
    return this.changeQueue.add(() => {
      clearTimeout(blockedTimer);
      return this.runNow(work);
    });
  }

  /** For reading files. It does not hold up verdicts, and so changes the case only through `queueChange`. */
  queueRead<T>(work: Work<T>): Promise<T> {
    return this.readQueue.add(() => this.runNow(work));
  }

  /** For leaving the case, which has to wait for both the changes and the files that are being read. */
  queueExclusive<T>(work: Work<T>): Promise<T> {
    return this.readQueue.add(() => this.queueChange(work));
  }

  async runNow<T>(work: Work<T>): Promise<T> {
    const task: Task = { controller: new AbortController() };
    const { signal } = task.controller;
    let reportedAt = 0;
    let pausedAt = -Infinity;
    const checkpoint: Checkpoint = async (progress) => {
      signal.throwIfAborted();
      // Work that knows how far it is calls again soon, also when it goes on to the next of hundreds of files.
      const isNewStage = progress.done === undefined || task.progress?.done === undefined;
      if (isNewStage || performance.now() - reportedAt >= REPORT_INTERVAL_MS) {
        reportedAt = performance.now();
        task.progress = progress;
        if (this.running.has(task)) this.report(progress);
      }
      if (performance.now() - pausedAt < PAUSE_INTERVAL_MS) return;
      // Lets a waiting cancellation, or a query, get through.
      await new Promise((resolve) => setTimeout(resolve));
      pausedAt = performance.now();
      signal.throwIfAborted();
    };
    let graceTimer: ReturnType<typeof setTimeout> | undefined;
    const abandoned = new Promise<never>((_, reject) => {
      const abandon = (): void => {
        this.onAbandoned?.();
        reject(createCancelledError());
      };
      signal.addEventListener('abort', () => (graceTimer = setTimeout(abandon, CANCEL_GRACE_MS)));
    });
    this.running.add(task);
    try {
      return await Promise.race([abandoned, (async () => work(checkpoint, signal))()]);
    } finally {
      clearTimeout(graceTimer);
      this.running.delete(task);
      if (task.progress) this.report(this.latestProgress ?? null);
    }
  }

  /** A checkpoint for work that nobody waits for. It throws as soon as there is work that somebody does wait for. */
  async throwIfBusy(): Promise<void> {
    await new Promise((resolve) => setTimeout(resolve));
    if (this.running.size) throw createCancelledError();
  }

  cancel(): void {
    for (const { controller } of this.running) controller.abort(createCancelledError());
  }

  private get latestProgress(): Progress | undefined {
    return [...this.running].findLast(({ progress }) => progress)?.progress;
  }

  private reportBlockingTasks(): void {
    if (this.latestProgress) return;
    for (const task of this.running) this.report((task.progress = { doing: 'Working' }));
  }
}
