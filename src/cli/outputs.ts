// An output must not replace the evidence, the analyst's work or another output, such as a redacted export by its key.
import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { InputError } from '../model/errors';

/** The same under all of a file's names. Nothing for a pipe or a device, which loses nothing by being written. */
async function identifyFile(path: string): Promise<string | undefined> {
  const info = await stat(path, { bigint: true }).catch(() => undefined);
  if (!info) return resolve(path);
  return info.isFile() ? `${info.dev}:${info.ino}` : undefined;
}

/** `outputs` are paths by their option. */
export async function assertSeparateOutputs(
  outputs: Record<string, string | undefined>,
  inputs: (string | string[] | undefined)[],
): Promise<void> {
  const uses = new Map<string | undefined, string>();
  for (const path of inputs.flat()) if (path) uses.set(await identifyFile(path), 'is read');
  for (const [option, path] of Object.entries(outputs)) {
    const file = path && (await identifyFile(path));
    if (!file) continue;
    const use = uses.get(file);
    if (use) throw new InputError(`${path}: it ${use}, so ${option} cannot write to it`);
    uses.set(file, `is written by ${option}`);
  }
}
