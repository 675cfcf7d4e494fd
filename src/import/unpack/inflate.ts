import { isUnreadable } from '../../model/blobs';
import { InputError } from '../../model/errors';
import { LIMITS } from '../../model/limits';
import type { Checkpoint } from '../../model/task';
import { byteSize } from '../../model/words';

const PART_BYTES = 2 ** 24;

export type Inflate = (stream: ReadableStream<Uint8Array>, packedBytes: number) => Promise<Blob>;

export class DamagedArchive extends InputError {
  constructor() {
    super('the archive is damaged or cut off');
  }
}

export const tooLargeUnpacked = (): InputError =>
  new InputError(`it unpacks to over ${byteSize(LIMITS.unpackedBytes)}, or over ${LIMITS.packingRatio} times its size`);

/** Small files are exempt from the ratio: they cost little whatever it is. */
export const isBomb = (packed: number, unpacked: number): boolean =>
  unpacked > LIMITS.wholeFileBytes && unpacked > packed * LIMITS.packingRatio;

/** Collects an unpacking stream into a blob, which a browser keeps on disk, while the limits hold. */
export async function inflated(
  stream: ReadableStream<Uint8Array>,
  packedBytes: number,
  budget: { bytes: number },
  name: string,
  checkpoint: Checkpoint,
): Promise<Blob> {
  const reader = stream.getReader();
  const parts: Blob[] = [];
  let pending: BlobPart[] = [];
  try {
    for (let size = 0; ;) {
      const { value } = await reader.read().catch((error: unknown) => {
        throw isUnreadable(error) ? error : new DamagedArchive();
      });
      if (!value) return new Blob([...parts, ...pending]);
      size += value.length;
      budget.bytes -= value.length;
      if (budget.bytes < 0 || isBomb(packedBytes, size)) throw tooLargeUnpacked();
      pending.push(value as BlobPart);
      if (size < (parts.length + 1) * PART_BYTES) continue;
      parts.push(new Blob(pending));
      pending = [];
      await checkpoint({ doing: `Unpacking ${name}: ${byteSize(size)}` });
    }
  } finally {
    reader.cancel().catch(() => undefined);
  }
}
