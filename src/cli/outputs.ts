// An output must not replace the evidence, the analyst's work or another output, such as a redacted export by its key.
import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { InputError } from '../model/errors';
import { listFiles } from './files';

/** The same under all of a file's names. Nothing for a pipe or a device, which loses nothing by being written. */
async function identifyFile(path: string): Promise<string | undefined> {
  const info = await stat(path, { bigint: true }).catch(() => undefined);
  if (!info) return resolve(path);
  return info.isFile() ? `${info.dev}:${info.ino}` : undefined;
}

/** One that cannot be listed is reported when it is read, or is yet to be written, as a new memory is. */
const listInputPaths = (input: string): Promise<string[]> =>
  listFiles(input).then(
    (files) => files.map(({ path }) => path),
    () => [input],
  );

/** `outputs` are paths by their option. Only a case file may be saved over itself. */
export async function assertSeparateOutputs(
  outputs: Record<string, string | undefined>,
  inputs: (string | string[] | undefined)[],
): Promise<void> {
  if (!Object.values(outputs).some(Boolean)) return;
  const read = new Map<string | undefined, string>();
  for (const input of inputs.flat())
    for (const path of input ? await listInputPaths(input) : []) read.set(await identifyFile(path), path);
  const written = new Map<string, string>();
  for (const [option, path] of Object.entries(outputs)) {
    const file = path && (await identifyFile(path));
    if (!file) continue;
    const refuse = (use: string) => new InputError(`${path}: it is ${use}, so ${option} cannot write to it`);
    const updatesCaseFile = option === '--save' && read.get(file)?.endsWith('.greychain');
    if (read.has(file) && !updatesCaseFile) throw refuse('read');
    if (written.has(file)) throw refuse(`written by ${written.get(file)}`);
    written.set(file, option);
  }
}
