// What the options of `analyze`, and its mapping file, say about how each file is read.
import { readFile } from 'node:fs/promises';
import type { Upload } from '../engine/sources';
import type { MappingFile } from '../engine/sources/mapping-file';
import { InputError } from '../model/errors';
import {
  ALERT_ROLES,
  COLUMN_ROLES,
  INVENTORY_ROLES,
  type ColumnChoice,
  type ColumnRole,
  type SourceKind,
  type SourceOptions,
} from '../model/source';
import { readUploads, rethrowAsInputError } from './files';
import { pickTimeOptions, type TimeOptions } from './options';

interface ImportOptions extends TimeOptions {
  inventory?: string[];
  matrix?: string[];
  indicators?: string[];
  column?: string[];
}

export async function readMappingFile(path?: string): Promise<MappingFile> {
  if (path === undefined) return { common: {}, files: {}, headers: [], threats: {} };
  const { parseMappingFile } = await import('../engine/sources/mapping-file');
  return readFile(path)
    .then((bytes) => parseMappingFile(new TextDecoder().decode(bytes)))
    .catch(rethrowAsInputError(path));
}

/** An option overrides what the mapping says of all files, and what it says of one file overrides both. */
export async function readUploadsWithOptions(
  paths: string[],
  options: ImportOptions,
  mapping: MappingFile,
): Promise<Upload[]> {
  const common: SourceOptions = {
    ...mapping.common,
    ...pickTimeOptions(options, mapping.common),
    columns: parseColumnOptions(ALERT_ROLES, options.column) ?? mapping.common.columns,
  };
  const uploads: Upload[] = [];
  async function read(kindPaths: string[] = [], ofKind: { holds?: SourceKind; columns?: ColumnChoice }): Promise<void> {
    for (const path of kindPaths) {
      for (const upload of await readUploads(path))
        uploads.push({ ...upload, options: { ...common, ...ofKind, ...mapping.files[upload.name] } });
    }
  }
  await read(paths, {});
  await read(options.inventory, { holds: 'inventory', columns: parseColumnOptions(INVENTORY_ROLES, options.column) });
  await read(options.matrix, { holds: 'matrix', columns: undefined });
  await read(options.indicators, { holds: 'indicators', columns: undefined });
  return uploads;
}

/** The part of `--column` that is about one kind of file. */
function parseColumnOptions(wanted: ColumnRole[], pairs: string[] = []): ColumnChoice | undefined {
  const choice: ColumnChoice = {};
  for (const pair of pairs) {
    const [, name, field] = /^(\w+)=(.*)$/.exec(pair) ?? [];
    const role = COLUMN_ROLES.find((other) => other === name);
    if (!role) throw new InputError(`--column takes ROLE=FIELD, where ROLE is one of ${COLUMN_ROLES.join(', ')}`);
    if (wanted.includes(role)) choice[role] = /^\d+$/.test(field) ? `column ${field}` : field;
  }
  return Object.keys(choice).length ? choice : undefined;
}
