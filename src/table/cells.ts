import { resizeColumn } from './columns';

/** V8 keeps an array this small in its heap, where it is quick to make. */
const INITIAL_CELLS = 16;
const NO_BYTES = new Uint8Array(0);
const NO_VIEW = new DataView(NO_BYTES.buffer);

const decoder = new TextDecoder();
const encoder = new TextEncoder();

/** One record's cells as ranges of UTF-8 bytes. It is reused for every record, so reading a file makes no strings. */
export class Cells {
  bytes: Uint8Array = NO_BYTES;
  view: DataView = NO_VIEW;
  starts = new Int32Array(INITIAL_CELLS);
  ends = new Int32Array(INITIAL_CELLS);
  count = 0;

  use(bytes: Uint8Array): void {
    this.bytes = bytes;
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  push(start: number, end: number): void {
    if (this.count === this.starts.length) {
      this.starts = resizeColumn(this.starts, 2 * this.count);
      this.ends = resizeColumn(this.ends, 2 * this.count);
    }
    this.starts[this.count] = start;
    this.ends[this.count++] = end;
  }

  isEmpty(cell: number): boolean {
    return cell >= this.count || this.starts[cell] === this.ends[cell];
  }

  text(cell: number): string {
    return this.isEmpty(cell) ? '' : decoder.decode(this.bytes.subarray(this.starts[cell], this.ends[cell]));
  }

  texts(): string[] {
    const { starts, ends, count } = this;
    let from = this.bytes.length;
    let to = 0;
    for (let cell = 0; cell < count; cell++) {
      from = Math.min(from, starts[cell]);
      to = Math.max(to, ends[cell]);
    }
    // Each call to the decoder is costly. Where every byte is a character, one serves all cells.
    const all = decoder.decode(this.bytes.subarray(from, to));
    const texts: string[] = [];
    for (let cell = 0; cell < count; cell++)
      texts.push(all.length === to - from ? all.slice(starts[cell] - from, ends[cell] - from) : this.text(cell));
    return texts;
  }

  /** Replaces the record with these texts, for formats whose parser has already made strings. */
  fill(texts: readonly string[]): this {
    let capacity = 0;
    for (const text of texts) capacity += 3 * text.length;
    if (capacity > this.bytes.length) this.use(new Uint8Array(2 * capacity));
    this.count = 0;
    let at = 0;
    for (const text of texts) this.push(at, (at += this.write(text, at)));
    return this;
  }

  // Copying ASCII here is several times quicker than a call to the encoder for each short text.
  private write(text: string, at: number): number {
    const { bytes } = this;
    for (let i = 0; i < text.length; i++) {
      const code = text.charCodeAt(i);
      if (code > 127) return encoder.encodeInto(text, bytes.subarray(at)).written;
      bytes[at + i] = code;
    }
    return text.length;
  }
}
