const PAUSE_MS = 500;
/** The most typing that a crash can cost. */
const LONGEST_WAIT_MS = 3000;

/** A save writes the whole history, so it waits for a pause instead of following every keystroke. */
export class TypingPause {
  private pauseAt = 0;
  private wake?: () => void;

  noteKeystroke(): void {
    this.pauseAt = performance.now() + PAUSE_MS;
  }

  /** A verdict does not wait for the pause after its note. */
  noteSubmission(): void {
    this.pauseAt = 0;
    this.wake?.();
  }

  async wait(): Promise<void> {
    const deadline = performance.now() + LONGEST_WAIT_MS;
    const getRemaining = (): number => Math.min(this.pauseAt, deadline) - performance.now();
    while (getRemaining() > 0)
      await new Promise<void>((resolve) => {
        this.wake = resolve;
        setTimeout(resolve, getRemaining());
      });
  }
}
