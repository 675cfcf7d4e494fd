import { DAY, formatIsoTime, HOUR, MINUTE, SECOND } from '../model/time';
import { resizeColumn } from '../table/columns';

/** Chromium maps fresh memory for each blob of a megabyte, and passes much smaller ones on slowly. */
const CHUNK_LENGTH = 2 ** 19;
const MAX_BYTES_PER_CHARACTER = 3;
/** A loop copies this much text faster than a browser's `TextEncoder` starts. */
const SHORT_TEXT_LENGTH = 200;
const MAX_ASCII = 0x7f;
const WORD = 8;
const ZERO = '0'.charCodeAt(0);
const TIME_OF_DAY = 'hh:mm:ss.mmmZ';

const encoder = new TextEncoder();

/** Collects UTF-8 in one buffer that it reuses. A large export is hundreds of megabytes. */
export class ByteWriter {
  length = 0;
  private bytes = new Uint8Array(2 ** 10);
  private view = new DataView(this.bytes.buffer);
  private day = NaN;
  private midnight?: ByteWriter;

  /** It holds a chunk. */
  get isFull(): boolean {
    return this.length >= CHUNK_LENGTH;
  }

  /** Empties it. What it returns is overwritten by the next write. */
  take(): Uint8Array<ArrayBuffer> {
    const taken = this.bytes.subarray(0, this.length);
    this.length = 0;
    return taken;
  }

  writeText(text: string): void {
    this.reserve(MAX_BYTES_PER_CHARACTER * text.length);
    if (text.length > SHORT_TEXT_LENGTH || !this.tryWriteAscii(text))
      this.length += encoder.encodeInto(text, this.bytes.subarray(this.length)).written;
  }

  copyFrom({ view: source }: ByteWriter, start: number, end: number): void {
    this.reserve(end - start);
    const { view, length } = this;
    // Eight bytes of UTF-8 never read as NaN, so they pass through a number unchanged.
    for (let i = 0; i < end - start; i += WORD) view.setFloat64(length + i, source.getFloat64(start + i, true), true);
    this.length += end - start;
  }

  /** A whole number from 0 to 2³¹ − 1. */
  writeCount(count: number): void {
    let digits = 1;
    for (let limit = 10; limit <= count; limit *= 10) digits++;
    this.reserve(digits);
    this.setDigits(this.length, digits, count);
    this.length += digits;
  }

  /** The same text as `formatIsoTime` gives. */
  writeIsoTime(time: number): void {
    const day = Math.floor(time / DAY) * DAY;
    const midnight = (this.midnight ??= new ByteWriter());
    if (day !== this.day) {
      this.day = day;
      midnight.length = 0;
      midnight.writeText(formatIsoTime(day));
    }
    this.copyFrom(midnight, 0, midnight.length);
    const at = this.length - TIME_OF_DAY.length;
    const sinceMidnight = (Math.floor(time) - day) | 0;
    this.setDigits(at, 2, sinceMidnight / HOUR);
    this.setDigits(at + 3, 2, (sinceMidnight % HOUR) / MINUTE);
    this.setDigits(at + 6, 2, (sinceMidnight % MINUTE) / SECOND);
    this.setDigits(at + 9, 3, sinceMidnight % SECOND);
  }

  private setDigits(at: number, digits: number, value: number): void {
    let rest = value | 0;
    for (let place = at + digits - 1; place >= at; place--) {
      this.bytes[place] = ZERO + (rest % 10);
      rest = (rest / 10) | 0;
    }
  }

  private tryWriteAscii(text: string): boolean {
    const { bytes, length } = this;
    for (let i = 0; i < text.length; i++) {
      const code = text.charCodeAt(i);
      if (code > MAX_ASCII) return false;
      bytes[length + i] = code;
    }
    this.length += text.length;
    return true;
  }

  /** One word more is kept free, since `copyFrom` reads and writes whole words. */
  private reserve(length: number): void {
    const needed = this.length + length + WORD;
    if (needed <= this.bytes.length) return;
    this.bytes = resizeColumn(this.bytes, 2 * needed);
    this.view = new DataView(this.bytes.buffer);
  }
}
