import type { RecordPosition, Splitter } from './chunks';

const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

/** Hands on each line that is not blank, trimmed. */
export class LineSplitter implements Splitter {
  line = 1;
  private readonly place: RecordPosition = { line: 0, offset: 0, length: 0 };

  constructor(
    private readonly onLine: (text: string, place: RecordPosition) => void,
    private readonly newline = '\n',
  ) {}

  split(bytes: Uint8Array, offset: number, last: boolean): number {
    const newline = this.newline.charCodeAt(0);
    const used = last ? bytes.length : bytes.lastIndexOf(newline) + 1;
    const text = decoder.decode(bytes.subarray(0, used));
    const ascii = text.length === used;
    const { place } = this;
    for (let from = 0, byteFrom = 0; from < text.length; this.line++) {
      const to = toEndIndex(text.indexOf(this.newline, from), text.length);
      const byteTo = ascii ? to : toEndIndex(bytes.indexOf(newline, byteFrom), used);
      const line = text.slice(from, to).trim();
      if (line) {
        place.line = this.line;
        place.offset = offset + byteFrom;
        place.length = byteTo - byteFrom;
        this.onLine(line, place);
      }
      from = to + 1;
      byteFrom = byteTo + 1;
    }
    return used;
  }
}

const toEndIndex = (found: number, length: number): number => (found < 0 ? length : found);
