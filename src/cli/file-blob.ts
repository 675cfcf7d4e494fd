import { fstat, open, read } from 'node:fs';
import { promisify } from 'node:util';
import { computeSliceBounds, streamBytes, createUnreadableError } from '../model/blobs';

const readAt = promisify(read);

interface FileDescriptor {
  path: string;
  descriptor: number;
}

/** A `FileBlob` as plain data. All threads share their process's descriptors. */
export type FileBlobParts = [file: FileDescriptor, start: number, end: number];

/**
 * A file as it was when opened, even if it then grows or is renamed, as a log does. Node's `openAsBlob` fails on those,
 * and takes a file's size modulo 2³². Read it through its methods: to `new Blob()` or a thread it looks empty.
 */
export class FileBlob extends Blob {
  private constructor(
    private readonly file: FileDescriptor,
    private readonly start: number,
    private readonly end: number,
  ) {
    super();
  }

  /** It stays open until the command ends. */
  static async open(path: string): Promise<FileBlob> {
    const descriptor = await promisify(open)(path, 'r');
    const { size } = await promisify(fstat)(descriptor);
    return new FileBlob({ path, descriptor }, 0, size);
  }

  static fromParts(parts: FileBlobParts): FileBlob {
    return new FileBlob(...parts);
  }

  toParts(): FileBlobParts {
    return [this.file, this.start, this.end];
  }

  override get size(): number {
    return this.end - this.start;
  }

  override slice(from?: number, to?: number): Blob {
    const { start, end } = computeSliceBounds(this.size, from, to);
    return new FileBlob(this.file, this.start + start, this.start + end);
  }

  override stream(): ReadableStream<Uint8Array<ArrayBuffer>> {
    return streamBytes(this.size, (buffer, position) => this.fill(buffer, position));
  }

  override async bytes(): Promise<Uint8Array<ArrayBuffer>> {
    const bytes = new Uint8Array(this.size);
    for (let position = 0; position < bytes.length;) position += await this.fill(bytes.subarray(position), position);
    return bytes;
  }

  override async arrayBuffer(): Promise<ArrayBuffer> {
    return (await this.bytes()).buffer;
  }

  override async text(): Promise<string> {
    return new TextDecoder().decode(await this.bytes());
  }

  private async fill(buffer: Uint8Array, position: number): Promise<number> {
    const { path, descriptor } = this.file;
    const { bytesRead } = await readAt(descriptor, buffer, 0, buffer.length, this.start + position);
    if (!bytesRead) throw createUnreadableError(`${path}: it was cut short while it was being read`);
    return bytesRead;
  }
}
