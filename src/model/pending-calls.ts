/** The calls that wait for one thread. A thread that has ended never answers, so they are failed from here. */
export class PendingCalls {
  private readonly rejections = new Set<(reason: Error) => void>();
  private failure?: Error;

  get isEmpty(): boolean {
    return !this.rejections.size;
  }

  get hasFailed(): boolean {
    return this.failure !== undefined;
  }

  track<T>(answer: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.failure) reject(this.failure);
      else this.rejections.add(reject);
      void answer.then(resolve, reject).finally(() => this.rejections.delete(reject));
    });
  }

  /** Later calls fail too, all with the first reason. */
  readonly fail = (reason: Error): void => {
    this.failure ??= reason;
    for (const reject of this.rejections) reject(this.failure);
    this.rejections.clear();
  };
}
