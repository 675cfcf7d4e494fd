import { cancelled, type Checkpoint, type Progress } from '../model/task';

const REPORT_EVERY = 80;
/** How long cancelled work has to stop by itself. After that it is left behind, and fails at its next checkpoint. */
const GRACE = 1000;
/** Work that holds up other work for this long is shown, so that it can be cancelled. */
const SILENCE = 3000;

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
export class Tasks {
  private readonly changes = new Queue();
  private readonly readings = new Queue();
  private readonly running = new Set<Task>();

  constructor(
    private readonly report: (progress: Progress | null) => void,
    private readonly onLeftBehind?: () => void,
  ) {}

  /** After every change before it, since each builds on the last. */
  inTurn<T>(work: Work<T>): Promise<T> {
    const waiting = setTimeout(() => this.showSilentWork(), SILENCE);
    return this.changes.add(() => {
      clearTimeout(waiting);
      return this.atOnce(work);
    });
  }

  /** For reading files. It does not hold up verdicts, and so changes the case only through `inTurn`. */
  afterReading<T>(work: Work<T>): Promise<T> {
    return this.readings.add(() => this.atOnce(work));
  }

  /** For leaving the case, which must overtake neither a change nor a file that is on its way in. */
  afterAll<T>(work: Work<T>): Promise<T> {
    return this.readings.add(() => this.inTurn(work));
  }

  async atOnce<T>(work: Work<T>): Promise<T> {
    const task: Task = { controller: new AbortController() };
    const { signal } = task.controller;
    let reported = 0;
    const checkpoint: Checkpoint = async (progress) => {
      signal.throwIfAborted();
      const isNews = progress.done === undefined || progress.doing !== task.progress?.doing;
      if (!isNews && performance.now() - reported < REPORT_EVERY) return;
      reported = performance.now();
      task.progress = progress;
      if (this.running.has(task)) this.report(progress);
      // Lets a waiting cancellation, or a query, get through.
      await new Promise((resolve) => setTimeout(resolve));
      signal.throwIfAborted();
    };
    let grace: ReturnType<typeof setTimeout> | undefined;
    const abandoned = new Promise<never>((_, reject) => {
      const leaveBehind = (): void => {
        this.onLeftBehind?.();
        reject(cancelled());
      };
      signal.addEventListener('abort', () => (grace = setTimeout(leaveBehind, GRACE)));
    });
    this.running.add(task);
    try {
      return await Promise.race([abandoned, (async () => work(checkpoint, signal))()]);
    } finally {
      clearTimeout(grace);
      this.running.delete(task);
      if (task.progress) this.report(this.shown ?? null);
    }
  }

  /** A checkpoint for work that nobody waits for. It throws as soon as there is work that somebody does wait for. */
  async giveWay(): Promise<void> {
    await new Promise((resolve) => setTimeout(resolve));
    if (this.running.size) throw cancelled();
  }

  cancel(): void {
    for (const { controller } of this.running) controller.abort(cancelled());
  }

  private get shown(): Progress | undefined {
    return [...this.running].findLast(({ progress }) => progress)?.progress;
  }

  private showSilentWork(): void {
    if (this.shown) return;
    for (const task of this.running) this.report((task.progress = { doing: 'Working' }));
  }
}
