// What `train` and `detect` share.
import type { ThreadPool } from '../engine/detection/threads';
import { loadSources, type Source, type Upload } from '../engine/sources';
import { InputError } from '../model/errors';
import { findFieldByName } from '../model/field-names';
import type { SourceOptions } from '../model/source';
import { noCheckpoint } from '../model/task';
import { findColumnByRole, COLUMN_USES, type ColumnUse } from '../model/telemetry';
import { quoteText } from '../model/format';
import { readUploads } from './files';
import { assertAllImported, printSourceSummary } from './messages';
import { createFileCommand, createRepeatedOption, parseChoice } from './options';
import { withNodeThreadPool } from './threads';

export const createTelemetryCommand = (name: string) =>
  createFileCommand(name)
    .addOption(createRepeatedOption('--use <column=use>', `what a column is used as: ${COLUMN_USES.join(', ')}`))
    .addOption(createRepeatedOption('--inventory <file>', 'joins tables that know a device by different names'));

export function parseUseOptions(pairs: string[] = []): Record<string, ColumnUse> {
  return Object.fromEntries(
    pairs.map((pair) => {
      const [, column, use] = /^(.+)=(\w+)$/s.exec(pair) ?? [];
      if (!column) throw new InputError(`--use takes COLUMN=USE, where USE is one of ${COLUMN_USES.join(', ')}`);
      return [column, parseChoice('--use', COLUMN_USES, use)];
    }),
  );
}

export async function loadSourceFiles(
  paths: string[] = [],
  options: SourceOptions,
  earlier: Source[] = [],
): Promise<Source[]> {
  const uploads: Upload[] = [];
  for (const path of paths) for (const upload of await readUploads(path)) uploads.push({ ...upload, options });
  const loaded = await loadSources(
    uploads,
    earlier.map(({ file }) => file.name),
    [],
    noCheckpoint,
  );
  assertAllImported(loaded);
  for (const { summary } of loaded.sources) printSourceSummary(summary);
  return loaded.sources;
}

export function assertColumnsExist(tables: Source[], uses: Record<string, ColumnUse>): void {
  if (!tables.length) throw new InputError('there is no file to read');
  const names = tables.map(({ file }) => file.name).join(', ');
  if (tables.some(({ detector }) => detector)) throw new InputError(`${names}: a detector is not telemetry`);
  const absent = Object.keys(uses).find(
    (name) =>
      !tables.some(({ preview, telemetry }) =>
        findFieldByName([...preview.fields, ...((telemetry && findColumnByRole(telemetry, 'tag')?.texts) ?? [])], name),
      ),
  );
  if (absent !== undefined) throw new InputError(`${names}: there is no column ${quoteText(absent)}`);
}

/** Work that fails for its input is told with the names of the files. */
export async function withThreadPoolFor<T>(sources: Source[], work: (pool: ThreadPool) => Promise<T>): Promise<T> {
  try {
    return await withNodeThreadPool(work);
  } catch (error) {
    if (error instanceof InputError)
      error.message = `${sources.map(({ file }) => file.name).join(', ')}: ${error.message}`;
    throw error;
  }
}
