// The main thread's side of compute-thread.ts.
import { Worker } from 'node:worker_threads';
import { wrap } from 'comlink';
import nodeEndpoint from 'comlink/dist/esm/node-adapter';
import type { Grader } from '../engine/runtime/analysis-tools';
import { supplyBlobSha256 } from '../engine/sources';
import { createUnreadableError } from '../model/blobs';
import type { NodeCompute } from './compute-thread';
import { FileBlob } from './file-blob';

export class ComputeWorker {
  private readonly worker = new Worker(new URL(/* @vite-ignore */ 'compute-thread.js', import.meta.url));
  private readonly remote = wrap<NodeCompute>(nodeEndpoint(this.worker));
  /** One file at a time, so that thousands take no more memory than one. */
  private hashing: Promise<unknown> = Promise.resolve();

  readonly grade: Grader = (input) => this.remote.grade(input);

  hashAhead(blob: Blob): void {
    if (!(blob instanceof FileBlob)) return;
    const digest = this.hashing
      .then(() => this.remote.computeSha256(blob.toParts()))
      .catch((error: unknown) => Promise.reject(createUnreadableError((error as Error).message)));
    this.hashing = digest.catch(() => undefined);
    supplyBlobSha256(blob, digest);
  }

  stop(): void {
    void this.worker.terminate();
  }
}
