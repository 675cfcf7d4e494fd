import { Parser } from 'saxen';
import { InputError } from '../../../model/errors';
import { splitBlob } from '../../split/chunks';

export type XmlAttributes = Partial<Record<string, string>>;

/** Elements are named without their prefix, which is the writer's choice. */
export interface XmlHandlers {
  open?(name: string, attributes: () => XmlAttributes): void;
  close?(name: string): void;
  text?(text: string): void;
}

const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };
const LAST_CODE_POINT = 0x10ffff;

export const createDamagedWorkbookError = (): InputError => new InputError('the workbook is damaged');

/** saxen's own decoder garbles characters beyond the first 65,536. */
export const decodeEntities = (text: string): string =>
  text.replace(/&(?:#(x[\da-f]+|\d+)|(amp|lt|gt|quot|apos));/gi, (entity, code?: string, name?: string) =>
    name ? (ENTITIES[name] ?? entity) : String.fromCodePoint(Math.min(Number(`0${code}`), LAST_CODE_POINT)),
  );

const getLocalName = (name: string): string => name.slice(name.indexOf(':') + 1);

export async function scanXml(
  part: Blob,
  handlers: XmlHandlers,
  afterChunk?: (bytesDone: number) => Promise<void> | void,
): Promise<void> {
  const parser = new Parser()
    .on('openTag', (name, attributes) => handlers.open?.(getLocalName(name), attributes))
    .on('closeTag', (name) => handlers.close?.(getLocalName(name)))
    .on('text', (text) => handlers.text?.(decodeEntities(text)))
    .on('cdata', (text) => handlers.text?.(text))
    .on('error', () => {
      throw createDamagedWorkbookError();
    });
  const decoder = new TextDecoder();
  const split = (bytes: Uint8Array): number => {
    parser.write(decoder.decode(bytes, { stream: true }));
    return bytes.length;
  };
  await splitBlob(part, 0, { line: 0, split }, afterChunk);
  parser.end();
}

/** The attributes of each element of this name, optionally only inside another. */
export async function findElements(part: Blob, wanted: string, within?: string): Promise<XmlAttributes[]> {
  const found: XmlAttributes[] = [];
  let isInside = within === undefined;
  await scanXml(part, {
    open(name, attributes) {
      if (name === within) isInside = true;
      if (name === wanted && isInside) found.push(attributes());
    },
    close(name) {
      if (name === within) isInside = false;
    },
  });
  return found;
}
