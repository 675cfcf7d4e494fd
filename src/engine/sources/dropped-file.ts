// A browser refuses to read a file once it has changed on disk, and logs change all the time. A stream that is already
// open goes on, though. So the page opens one as the file arrives, and a copy is made from that.
import { computeSliceBounds, sliceBlob, streamBytes, createUnreadableError } from '../../model/blobs';
import type { SmallFileReader } from './small-files';

/** A file as the page hands it over. */
export interface DroppedFileInput {
  name: string;
  file: File;
  /** As it arrived. The file's own may be later. */
  size?: number;
  stream?: ReadableStream<Uint8Array>;
}

/** Copies a file as it is on disk. That is quicker than a copy from its stream, but fails once the file has changed. */
export type DiskCopier = (file: Blob) => Promise<Blob | undefined>;

/** Copying a larger file would hold up its reading, so that waits until it has been read or has changed. */
const MAX_EAGER_COPY_BYTES = 2 ** 25;
const TAIL_BYTES = 4096;
const BUFFER_BYTES = 2 ** 19;

/** Chromium collects a BYOB reader that only its own pending read refers to, and that read then never ends. */
const activeReaders = new Set<ReadableStreamBYOBReader>();

const createFileChangedError = (): DOMException =>
  createUnreadableError('A file changed or moved before it could be copied.');

/** Where a dropped file's bytes are: on disk at first, or in memory if it is small, and then in the copy. */
class DroppedFileBacking {
  /** Missing if the file was rewritten before it could be copied. */
  blob?: Blob;
  /** All of a small file, until it is copied. */
  inMemory?: Promise<Uint8Array<ArrayBuffer> | undefined>;
  private readonly tail: Promise<string | undefined>;
  private copying?: Promise<void>;

  constructor(
    private readonly disk: Blob,
    private readonly size: number,
    private readonly stream?: ReadableStream<Uint8Array>,
    private readonly copyFromDisk?: DiskCopier,
    readIfSmall?: SmallFileReader,
  ) {
    this.blob = disk;
    this.inMemory = readIfSmall?.(disk);
    this.tail = this.readOriginalTail();
    if (this.inMemory) void this.secure();
    else if (stream && size <= MAX_EAGER_COPY_BYTES) this.copying = this.copyFromStream();
  }

  /** Once this has ended, a change to the file on disk does no harm. */
  async secure(): Promise<void> {
    if (!(await this.inMemory)) await this.copy();
  }

  /** If there is no room for a copy, the file on disk has to do. */
  copy(): Promise<void> {
    return (this.copying ??= this.makeCopy().finally(() => (this.inMemory = undefined)));
  }

  get isOnDisk(): boolean {
    return this.blob === this.disk;
  }

  release(): void {
    this.copying ??= this.closeStream();
  }

  /** If `read` fails on the file, it is tried on the copy. */
  async read<T>(read: (blob: Blob) => Promise<T>): Promise<T> {
    for (;;) {
      const { blob } = this;
      if (!blob) throw createFileChangedError();
      try {
        return await read(blob);
      } catch {
        await this.copy();
        if (this.blob === blob) throw createFileChangedError();
      }
    }
  }

  private async makeCopy(): Promise<void> {
    const bytes = await this.inMemory;
    const copied = bytes ? new Blob([bytes]) : await this.copyFromDisk?.(this.disk).catch(() => undefined);
    if (!copied || !(await this.isAsDropped(copied))) return this.copyFromStream();
    this.blob = copied;
    await this.closeStream();
  }

  private async copyFromStream(): Promise<void> {
    const read = async (): Promise<Blob> =>
      (await new Response(this.stream ?? this.disk.stream()).blob()).slice(0, this.size);
    const streamed = await read().catch(() => this.disk);
    this.blob = (await this.isAsDropped(streamed)) ? streamed : undefined;
  }

  private async closeStream(): Promise<void> {
    await this.stream?.cancel().catch(() => undefined);
  }

  private async readOriginalTail(): Promise<string | undefined> {
    const bytes = await this.inMemory;
    return bytes ? new TextDecoder().decode(bytes.subarray(-TAIL_BYTES)) : readTail(this.disk).catch(() => undefined);
  }

  private async isAsDropped(blob: Blob): Promise<boolean> {
    const tail = await readTail(blob).catch(() => undefined);
    return blob.size === this.size && tail !== undefined && tail === ((await this.tail) ?? tail);
  }
}

const readTail = (blob: Blob): Promise<string> => blob.slice(-TAIL_BYTES).text();

/** A dropped file as it arrived. Read it through its methods, and give others its `resolvePlainBlob`. */
export class DroppedFile extends Blob {
  private constructor(
    readonly backing: DroppedFileBacking,
    onDisk: Blob,
    private readonly start: number,
    private readonly end: number,
  ) {
    super([onDisk]);
  }

  static from(
    { file, size = file.size, stream }: DroppedFileInput,
    copyFromDisk?: DiskCopier,
    readIfSmall?: SmallFileReader,
  ): DroppedFile {
    const disk = file.slice(0, size);
    return new DroppedFile(new DroppedFileBacking(disk, size, stream, copyFromDisk, readIfSmall), disk, 0, size);
  }

  override get size(): number {
    return this.end - this.start;
  }

  override slice(from?: number, to?: number): Blob {
    const { start, end } = computeSliceBounds(this.size, from, to);
    return new DroppedFile(this.backing, super.slice(start, end), this.start + start, this.start + end);
  }

  override async arrayBuffer(): Promise<ArrayBuffer> {
    const bytes = await this.backing.inMemory;
    if (bytes) return bytes.buffer.slice(this.start, this.end);
    return this.backing.read((blob) => sliceBlob(blob, this.start, this.end).arrayBuffer());
  }

  override async text(): Promise<string> {
    return new TextDecoder().decode(await this.arrayBuffer());
  }

  override stream(): ReadableStream<Uint8Array<ArrayBuffer>> {
    let open: { blob: Blob; reader: ReadableStreamBYOBReader } | undefined;
    let buffer = new ArrayBuffer(0);
    const close = async (): Promise<void> => open?.reader.cancel().catch(() => undefined);

    // Through a buffer of our own, since a read that fails keeps the one that it was given.
    const fillFromBlob = (target: Uint8Array, position: number): Promise<number> =>
      this.backing.read(async (blob) => {
        if (open?.blob !== blob) {
          void close();
          open = {
            blob,
            reader: blob
              .slice(this.start + position, this.end)
              .stream()
              .getReader({ mode: 'byob' }),
          };
        }
        const { reader } = open;
        if (!buffer.byteLength) buffer = new ArrayBuffer(BUFFER_BYTES);
        activeReaders.add(reader);
        const { value } = await reader
          .read(new Uint8Array(buffer, 0, Math.min(target.length, BUFFER_BYTES)))
          .finally(() => activeReaders.delete(reader));
        if (!value?.length) throw createFileChangedError();
        buffer = value.buffer;
        target.set(value);
        return value.length;
      });
    const fill = async (target: Uint8Array, position: number): Promise<number> => {
      const bytes = await this.backing.inMemory;
      if (!bytes) return fillFromBlob(target, position);
      target.set(bytes.subarray(this.start + position, this.start + position + target.length));
      return target.length;
    };
    return streamBytes(this.size, fill, close);
  }

  async toPlainBlob(): Promise<Blob> {
    await this.backing.copy();
    return this.backing.read(async (blob) => {
      if (this.backing.isOnDisk) await readTail(blob);
      return sliceBlob(blob, this.start, this.end);
    });
  }
}

/** The same bytes in a blob that the browser can store or send on. A dropped file is copied for that. */
export const resolvePlainBlob = async (blob: Blob): Promise<Blob> =>
  blob instanceof DroppedFile ? blob.toPlainBlob() : blob;

/** A dropped file for which there was no room for a copy is read from the saved case from now on. */
export async function switchToSavedBlob(blob: Blob, load: () => Promise<Blob>): Promise<void> {
  if (blob instanceof DroppedFile && blob.backing.isOnDisk) blob.backing.blob = await load();
}
