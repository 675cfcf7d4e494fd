// Workbook libraries make a value of every place in a sheet's rectangle, and cannot be cancelled. So we read the XML.
import { InputError } from '../../../model/errors';
import type { Checkpoint } from '../../../model/task';
import type { InputFile } from '../input-file';
import { readDateStyles, readSharedStrings, type CellContext } from './cells';
import { detectCoverSheet } from './cover';
import { readSheetRows, writeCsv } from './sheet';
import { createDamagedWorkbookError, decodeEntities, findElements, type XmlAttributes } from './xml';

/** Unpacks the member of the archive at this path, if there is one. */
type PartReader = (path: string) => Promise<Blob | undefined>;

/** Each sheet that holds anything, as CSV, so that one reader serves both. */
export async function readSheets(file: InputFile, readPart: PartReader, checkpoint: Checkpoint): Promise<InputFile[]> {
  const doing = `Unpacking ${file.name}`;
  async function requirePart(path: string): Promise<Blob> {
    const part = await readPart(path);
    if (!part) throw createDamagedWorkbookError();
    return part;
  }
  const workbook = await requirePart('xl/workbook.xml');
  const relations = await findElements(await requirePart('xl/_rels/workbook.xml.rels'), 'Relationship');
  const readRelated = (type: string) =>
    readPart(resolvePartPath(relations.find(({ Type }) => Type?.endsWith(`/${type}`))));
  const strings = await readRelated('sharedStrings');
  const styles = await readRelated('styles');
  const properties = (await findElements(workbook, 'workbookPr')).at(0);
  const context: CellContext = {
    strings: strings ? await readSharedStrings(strings, () => checkpoint({ doing })) : [],
    dateStyles: styles ? await readDateStyles(styles) : [],
    is1904: ['1', 'true'].includes(properties?.date1904 ?? ''),
  };

  const sheets: InputFile[] = [];
  for (const sheet of await findElements(workbook, 'sheet', 'sheets')) {
    const id = Object.entries(sheet).find(([name]) => name.endsWith(':id'))?.[1];
    const part = await requirePart(resolvePartPath(relations.find(({ Id }) => Id === id)));
    const rows = await readSheetRows(part, context, (bytes) => checkpoint({ doing, done: bytes / part.size }));
    if (!rows.length) continue;
    const name = decodeEntities(sheet.name ?? '');
    sheets.push({
      name: `${file.name}/${name}`,
      blob: writeCsv(rows),
      modified: file.modified,
      cover: detectCoverSheet(name, rows),
    });
  }
  if (!sheets.length) throw new InputError('the workbook is empty');
  return sheets.length > 1 ? sheets : [{ ...sheets[0], name: file.name, cover: undefined }];
}

/** A relation's target is relative to the workbook, unless it starts with a slash. */
function resolvePartPath(relation?: XmlAttributes): string {
  const target = decodeEntities(relation?.Target ?? '');
  return target.startsWith('/') ? target.slice(1) : `xl/${target}`;
}
