// What `train` and `detect` share.
import type { Pool } from '../engine/detection/threads';
import { loadSources, type Source, type Upload } from '../engine/sources';
import { InputError } from '../model/errors';
import { fieldCalled } from '../model/names';
import type { SourceOptions } from '../model/source';
import { unwatched } from '../model/task';
import { columnIn, USES, type Use } from '../model/telemetry';
import { quoted } from '../model/words';
import { uploadsAt } from './files';
import { insistOn, warnAbout } from './messages';
import { many, one, oneOf, TIME_OPTIONS } from './options';
import { lendThreads } from './threads';

export const TELEMETRY_OPTIONS = { ...TIME_OPTIONS, use: many, inventory: many, out: one };

export function usesFrom(pairs: string[] = []): Record<string, Use> {
  return Object.fromEntries(
    pairs.map((pair) => {
      const [, column, use] = /^(.+)=(\w+)$/s.exec(pair) ?? [];
      if (!column) throw new InputError(`--use takes COLUMN=USE, where USE is one of ${USES.join(', ')}`);
      return [column, oneOf('--use', USES, use) ?? 'ignore'];
    }),
  );
}

export async function load(paths: string[] = [], options: SourceOptions, earlier: Source[] = []): Promise<Source[]> {
  const uploads: Upload[] = [];
  for (const path of paths) for (const upload of await uploadsAt(path)) uploads.push({ ...upload, options });
  const loaded = await loadSources(
    uploads,
    earlier.map(({ file }) => file.name),
    [],
    unwatched,
  );
  insistOn(loaded);
  for (const { summary } of loaded.sources) warnAbout(summary);
  return loaded.sources;
}

export function insistOnColumns(tables: Source[], uses: Record<string, Use>): void {
  if (!tables.length) throw new InputError('there is no file to read');
  const names = tables.map(({ file }) => file.name).join(', ');
  if (tables.some(({ detector }) => detector)) throw new InputError(`${names}: a detector is not telemetry`);
  const absent = Object.keys(uses).find(
    (name) =>
      !tables.some(({ preview, telemetry }) =>
        fieldCalled([...preview.fields, ...((telemetry && columnIn(telemetry, 'tag')?.texts) ?? [])], name),
      ),
  );
  if (absent !== undefined) throw new InputError(`${names}: there is no column ${quoted(absent)}`);
}

/** Work that fails for its input is told with the names of the files. */
export async function onThreads<T>(about: Source[], work: (pool: Pool) => Promise<T>): Promise<T> {
  try {
    return await lendThreads(work);
  } catch (error) {
    if (error instanceof InputError)
      error.message = `${about.map(({ file }) => file.name).join(', ')}: ${error.message}`;
    throw error;
  }
}
