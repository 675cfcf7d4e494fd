import { InputError } from '../../model/errors';
import { LIMITS } from '../../model/limits';
import type { RecordPosition, Splitter } from './chunks';
import type { TemplateCache } from './templates';

const LF = 10;
const SPACE = 32;
const QUOTE = 34;
const COMMA = 44;
const OPEN_ARRAY = 91;
const BACKSLASH = 92;
const CLOSE_ARRAY = 93;
const OPEN_OBJECT = 123;
const CLOSE_OBJECT = 125;
const decoder = new TextDecoder();

interface JsonSplitterOptions {
  templates?: TemplateCache;
  /** The first bytes are those of a record, not the file's. */
  isMidFile?: boolean;
  /** Called if the file ends before its brackets close. */
  onCutOff?: (line: number) => void;
}

/**
 * Cuts the records out of JSON of any size and layout, for a template or else `JSON.parse` to read one by one.
 * Records are the values at `recordDepth`: 0 for objects one after another, 1 in an array, more inside an envelope.
 */
export class JsonSplitter implements Splitter {
  line = 1;
  private readonly open: number[];

  constructor(
    private readonly recordDepth: number,
    private readonly onRecord: (text: string, place: RecordPosition) => void,
    private readonly options: JsonSplitterOptions = {},
  ) {
    this.open = new Array<number>(options.isMidFile ? recordDepth : 0).fill(OPEN_ARRAY);
  }

  get isOutsideRecords(): boolean {
    return this.open.length !== this.recordDepth || this.open.at(-1) === OPEN_OBJECT;
  }

  split(bytes: Uint8Array, offset: number, last: boolean): number {
    const { open } = this;
    const { templates, onCutOff } = this.options;
    templates?.use(bytes);
    for (let at = 0; at < bytes.length;) {
      const byte = bytes[at];
      const closes = byte === CLOSE_ARRAY || byte === CLOSE_OBJECT;
      const between = byte <= SPACE || byte === COMMA || closes;
      const isRecord = !between && !this.isOutsideRecords;
      if (isRecord && templates) {
        const end = templates.read(at, { line: this.line, offset: offset + at, length: 0 });
        if (end >= 0) {
          this.line += templates.lineFeeds;
          at = end;
          continue;
        }
      }
      if (isRecord || byte === QUOTE) {
        const { line } = this;
        const end = this.findValueEnd(bytes, at);
        if (end === bytes.length && !last) {
          this.line = line;
          return at;
        }
        const place = { line, offset: offset + at, length: end - at };
        if (isRecord) this.onRecord(decoder.decode(bytes.subarray(at, end)), place);
        at = end;
        continue;
      }
      if (byte === LF) this.line++;
      else if (closes) open.pop();
      else if (byte === OPEN_ARRAY || byte === OPEN_OBJECT) this.checkDepth(open.push(byte));
      at++;
    }
    if (last && open.length) onCutOff?.(this.line);
    return bytes.length;
  }

  private findValueEnd(bytes: Uint8Array, start: number): number {
    let depth = 0;
    for (let at = start; at < bytes.length; at++) {
      const byte = bytes[at];
      if (byte === QUOTE) {
        // A string never spans lines, so one that is cut off spoils nothing beyond its own.
        for (at++; at < bytes.length && bytes[at] !== QUOTE && bytes[at] !== LF; at++)
          if (bytes[at] === BACKSLASH) at++;
        if (bytes[at] === LF) this.line++;
        if (depth === 0) return Math.min(at + 1, bytes.length);
      } else if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) this.checkDepth(++depth);
      else if (byte === CLOSE_OBJECT || byte === CLOSE_ARRAY) {
        if (--depth <= 0) return at + 1 + depth;
      } else if (depth === 0 && (byte === COMMA || byte === LF)) return at;
      else if (byte === LF) this.line++;
    }
    return bytes.length;
  }

  private checkDepth(depth: number): void {
    if (depth > LIMITS.jsonDepth) {
      throw new InputError(`the JSON on line ${this.line} nests deeper than the limit of ${LIMITS.jsonDepth} levels`);
    }
  }
}
