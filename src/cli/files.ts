import type { Stats } from 'node:fs';
import { readdir, readFile, stat, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { getSystemErrorMap } from 'node:util';
import type { Upload } from '../engine/sources';
import { InputError } from '../model/errors';
import { FileBlob } from './file-blob';

/** Says what the system said, with the path and without a stack. */
export function rethrowAsInputError(path: string): (error: NodeJS.ErrnoException) => never {
  return (error) => {
    const cause = error instanceof InputError ? error.message : getSystemErrorMap().get(error.errno ?? 0)?.[1];
    throw cause ? new InputError(`${path}: ${cause}`) : error;
  };
}

interface ListedFile {
  path: string;
  name: string;
  info: Stats;
}

/** A file, a pipe, or every visible file below a folder. */
export async function listFiles(path: string, name = basename(path)): Promise<ListedFile[]> {
  const info = await stat(path).catch(rethrowAsInputError(path));
  if (!info.isDirectory()) return [{ path, name, info }];
  const members = (await readdir(path).catch(rethrowAsInputError(path)))
    .filter((member) => !member.startsWith('.'))
    .sort();
  return (await Promise.all(members.map((member) => listFiles(join(path, member), `${name}/${member}`)))).flat();
}

async function toUpload({ path, name, info }: ListedFile): Promise<Upload> {
  const blob = info.isFile() ? FileBlob.open(path) : readFile(path).then((bytes) => new Blob([bytes]));
  return { name, blob: await blob.catch(rethrowAsInputError(path)), modified: info.mtimeMs };
}

export const readUploads = async (path: string): Promise<Upload[]> =>
  Promise.all((await listFiles(path)).map(toUpload));

/** To the file at `path`, or else to standard output. A chunk may be overwritten once the next is asked for. */
export async function writeOutput(chunks: Iterable<string | Uint8Array>, path?: string): Promise<void> {
  if (path) await writeFile(path, chunks).catch(rethrowAsInputError(path));
  else await pipeline(copyEach(chunks), process.stdout, { end: false });
}

function* copyEach(chunks: Iterable<string | Uint8Array>): Generator<Buffer> {
  for (const chunk of chunks) yield Buffer.from(chunk);
}
