import type { Checkpoint, Progress } from '../model/task';

const REPORT_EVERY = 80;

type Work<T> = (checkpoint: Checkpoint, signal: AbortSignal) => Promise<T> | T;

/** Runs long work where the page can watch it and cancel it. */
export class Tasks {
  private queue: Promise<unknown> = Promise.resolve();
  private readonly running = new Set<AbortController>();

  constructor(private readonly report: (progress: Progress | null) => void) {}

  /** After every change before it, since each builds on the last. */
  inTurn<T>(work: Work<T>): Promise<T> {
    const result = this.queue.then(() => this.atOnce(work));
    this.queue = result.catch(() => undefined);
    return result;
  }

  async atOnce<T>(work: Work<T>): Promise<T> {
    const controller = new AbortController();
    let [reported, doing] = [0, ''];
    try {
      return await work(async (progress) => {
        this.running.add(controller);
        if (progress.done === undefined || progress.doing !== doing || performance.now() - reported > REPORT_EVERY) {
          [reported, doing] = [performance.now(), progress.doing];
          this.report(progress);
          // Lets a waiting cancellation, or a query, get through.
          await new Promise((resolve) => setTimeout(resolve));
        }
        controller.signal.throwIfAborted();
      }, controller.signal);
    } finally {
      if (this.running.delete(controller) && !this.running.size) this.report(null);
    }
  }

  cancel(): void {
    for (const controller of this.running)
      controller.abort(Object.assign(new Error('Cancelled'), { name: 'Cancelled' }));
  }
}
