import { isUnreadable } from '../../model/blobs';
import { InputError } from '../../model/errors';
import { LIMITS } from '../../model/limits';
import type { Checkpoint } from '../../model/task';
import { formatBytes } from '../../model/format';

const PART_BYTES = 2 ** 24;

export type Inflate = (stream: ReadableStream<Uint8Array>, packedBytes: number) => Promise<Blob>;

export class DamagedArchiveError extends InputError {
  constructor() {
    super('the archive is damaged or cut off');
  }
}

export const createUnpackLimitError = (): InputError =>
  new InputError(
    `it unpacks to over ${formatBytes(LIMITS.unpackedBytes)}, or over ${LIMITS.packingRatio} times its size`,
  );

/** Small files are exempt from the ratio: they cost little whatever it is. */
export const isZipBomb = (packed: number, unpacked: number): boolean =>
  unpacked > LIMITS.wholeFileBytes && unpacked > packed * LIMITS.packingRatio;

/** Collects an unpacking stream into a blob, which a browser keeps on disk, while the limits hold. */
export async function inflateToBlob(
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
        throw isUnreadable(error) ? error : new DamagedArchiveError();
      });
      if (!value) return new Blob([...parts, ...pending]);
      size += value.length;
      budget.bytes -= value.length;
      if (budget.bytes < 0 || isZipBomb(packedBytes, size)) throw createUnpackLimitError();
      pending.push(value as BlobPart);
      if (size < (parts.length + 1) * PART_BYTES) continue;
      parts.push(new Blob(pending));
      pending = [];
      await checkpoint({ doing: `Unpacking ${name}: ${formatBytes(size)}` });
    }
  } finally {
    reader.cancel().catch(() => undefined);
  }
}
