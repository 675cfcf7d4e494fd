import { readFile, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import type { Case } from '../engine/case';
import { learnCase, readMemory, writeMemory } from '../engine/memory';
import { findOwnFormat, type Upload } from '../engine/sources';
import { rethrowAsInputError } from './files';

/** The file that `--memory` names. It need not exist yet. */
export class MemoryFile {
  private upload?: Upload;

  constructor(private readonly path: string) {}

  /** It takes the place of any memory that a case file has brought. */
  async addTo(open: Case): Promise<void> {
    const modified = await this.readModifiedTime();
    if (modified === undefined) return;
    this.upload = { name: basename(this.path), blob: await this.read(), modified, options: { holds: 'memory' } };
    await open.putGeneratedFile(this.upload).catch(rethrowAsInputError(this.path));
  }

  /** Another memory would take this one's place in the analysis. A folder of exports may well hold one. */
  async dropOtherMemories(uploads: Upload[]): Promise<Upload[]> {
    const kept: Upload[] = [];
    for (const upload of uploads) {
      if (upload.options?.holds || (await findOwnFormat(upload)) !== 'memory') kept.push(upload);
      else console.error(`${upload.name}: passed over, since --memory names the site’s memory.`);
    }
    return kept;
  }

  /** Written beside the old file and then moved over it, so that a kill leaves one or the other whole. */
  async learnFrom({ snapshot }: Case): Promise<void> {
    const modified = await this.readModifiedTime();
    const source = snapshot.sources.findLast(({ memory }) => memory);
    // Another run may have written it meanwhile, or the case may have been given another memory in an archive.
    const isInCase = modified === this.upload?.modified && source?.file.name === this.upload?.name;
    const mustRead = modified !== undefined && !isInCase;
    const memory = mustRead
      ? await readMemory(await this.read()).catch(rethrowAsInputError(this.path))
      : source?.memory;
    const bytes = Buffer.from(await writeMemory(learnCase(snapshot, memory)).arrayBuffer());
    await writeFileAtomic(this.path, bytes).catch(rethrowAsInputError(this.path));
  }

  private async read(): Promise<Blob> {
    return new Blob([await readFile(this.path).catch(rethrowAsInputError(this.path))]);
  }

  /** Nothing if the file is missing, or empty as `mktemp` leaves it. */
  private async readModifiedTime(): Promise<number | undefined> {
    const info = await stat(this.path).catch((error: unknown) => {
      const failure = error as NodeJS.ErrnoException;
      return failure.code === 'ENOENT' ? undefined : rethrowAsInputError(this.path)(failure);
    });
    return info?.size ? info.mtimeMs : undefined;
  }
}
