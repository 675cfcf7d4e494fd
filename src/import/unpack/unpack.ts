import { readBytes } from '../../model/blobs';
import { InputError } from '../../model/errors';
import { LIMITS } from '../../model/limits';
import type { Checkpoint } from '../../model/task';
import { formatBytes } from '../../model/format';
import { convertToUtf8 } from './charset';
import { DamagedArchiveError, inflateToBlob, type Inflate } from './inflate';
import type { InputFile } from './input-file';

export interface FileFailure {
  name: string;
  message: string;
}

const NOT_TEXT: [magic: RegExp, what: string][] = [
  [/^d0cf11e0/, 'an old or password-protected Office file; save it as .xlsx or CSV'],
  [/^(d4c3b2a1|a1b2c3d4|4d3cb2a1|0a0d0d0a)/, 'a packet capture; run Suricata or Zeek over it and add their alerts'],
  [/^456c6646/, 'a Windows event log; export its alerts as CSV or JSON'],
  [/^25504446/, 'a PDF; export the data as CSV or JSON'],
  [/^(377abcaf|52617221|fd377a58|425a683.|28b52ffd)/, 'packed in a way that cannot be opened here; use .gz or .zip'],
];

/** Opens archives and workbooks, and yields each file inside as UTF-8 text, or the reason why it cannot be read. */
export async function* unpack(
  file: InputFile,
  checkpoint: Checkpoint,
  budget = { bytes: LIMITS.unpackedBytes },
  depth = 0,
): AsyncGenerator<InputFile | FileFailure> {
  const original = file.original ?? file.blob;
  const inflate: Inflate = (stream, packed) => inflateToBlob(stream, packed, budget, file.name, checkpoint);
  try {
    if (file.blob.size > LIMITS.fileBytes)
      throw new InputError(`it is over the limit of ${formatBytes(LIMITS.fileBytes)}`);
    const head = await readBytes(file.blob, 0, 4);
    const magic = Array.from(head, (byte) => byte.toString(16).padStart(2, '0')).join('');
    const refusal = NOT_TEXT.find(([pattern]) => pattern.test(magic));
    if (refusal) throw new InputError(`it is ${refusal[1]}`);
    if (!/^(1f8b|504b0[35])/.test(magic)) {
      const text = await convertToUtf8(file.blob, inflate);
      yield { ...file, original, blob: /^(606060|7e7e7e)/.test(magic) ? await blankCodeFence(text) : text };
      return;
    }

    if (depth === LIMITS.archiveDepth) throw new InputError(`it nests archives more than ${depth} deep`);
    await checkpoint({ doing: `Unpacking ${file.name}` });
    const members = magic.startsWith('1f8b')
      ? [{ ...file, blob: await gunzip(file.blob, inflate, budget) }]
      : (await import('./zip')).extractZipMembers(file, inflate, checkpoint);
    for await (const member of members) yield* unpack({ ...member, original }, checkpoint, budget, depth + 1);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    yield { name: file.name, message: error.message };
  }
}

/** For a file that was copied from a chat or a README. Spaces take the fence's place, so that no record moves. */
async function blankCodeFence(blob: Blob): Promise<Blob> {
  if (blob.size > LIMITS.wholeFileBytes) return blob;
  const text = await blob.text();
  return new Blob([text.replace(/^(?:```|~~~)[\w-]*$/gm, (fence) => ' '.repeat(fence.length))]);
}

/** The platform's decompressor is the faster, but in a browser it fails at the end of the first of several members. */
async function gunzip(blob: Blob, inflate: Inflate, budget: { bytes: number }): Promise<Blob> {
  const { bytes } = budget;
  try {
    return await inflate(blob.stream().pipeThrough(new DecompressionStream('gzip')), blob.size);
  } catch (error) {
    if (!(error instanceof DamagedArchiveError)) throw error;
    budget.bytes = bytes;
    return inflate(await (await import('./gzip-members')).gunzipMembers(blob), blob.size);
  }
}
