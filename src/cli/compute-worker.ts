// The main thread's side of compute-thread.ts.
import { Worker } from 'node:worker_threads';
import { wrap } from 'comlink';
import nodeEndpoint from 'comlink/dist/esm/node-adapter';
import type { Grader } from '../engine/runtime/analysis-tools';
import { supplyBlobSha256 } from '../engine/sources';
import { createUnreadableError } from '../model/blobs';
import { PendingCalls } from '../model/pending-calls';
import type { NodeCompute } from './compute-thread';
import { FileBlob } from './file-blob';
import { createThreadError, watchThread } from './thread-failure';

export class ComputeWorker {
  private readonly calls = new PendingCalls();
  private readonly worker = watchThread(
    new Worker(new URL(/* @vite-ignore */ 'compute-thread.js', import.meta.url)),
    this.calls.fail,
  );
  private readonly remote = wrap<NodeCompute>(nodeEndpoint(this.worker));
  /** One file at a time, so that thousands take no more memory than one. */
  private hashing: Promise<unknown> = Promise.resolve();

  readonly grade: Grader = (input) => this.awaitAnswer(this.remote.grade(input), createThreadError);

  hashAhead(blob: Blob): void {
    if (!(blob instanceof FileBlob)) return;
    const digest = this.hashing.then(() =>
      this.awaitAnswer(this.remote.computeSha256(blob.toParts()), ({ message }) => createUnreadableError(message)),
    );
    this.hashing = digest.catch(() => undefined);
    supplyBlobSha256(blob, digest);
  }

  stop(): void {
    void this.worker.terminate();
  }

  private awaitAnswer<T>(answer: Promise<T>, explain: (error: Error) => Error): Promise<T> {
    return this.calls.track(answer.catch((error: unknown) => Promise.reject(explain(error as Error))));
  }
}
