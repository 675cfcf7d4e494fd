import { ENTITY_TYPES, type Entity, type EntityTable, type EntityType } from '../../model/entity';
import { formatNumber } from '../../model/format';
import type { Cells } from '../../table/cells';
import { ensureCapacity, NONE } from '../../table/columns';
import { Dictionary } from '../../table/dictionary';
import { TupleIndex } from '../../table/tuple-index';
import { parseEntities, type TextEntityType } from './parse-entities';

/** A cell that names entities of one type. */
export interface EntityMention {
  cell: number;
  type: EntityType;
}

export const ENTITY_LIMITS = { perFile: 5_000_000, textBytes: 2 ** 29, perAlert: 256, characters: 1000 };
/** How many spellings are remembered before they are all forgotten, so that new ones in every row take no room. */
const MAX_CACHED_CELLS = 50_000;
const MAX_CELL_LENGTH = 64_000;
const [ACCOUNT, MAILBOX, HASH] = (['account', 'mailbox', 'hash'] as const).map((type) => ENTITY_TYPES.indexOf(type));
/** MD5, SHA-1, SHA-256 and SHA-512, in hexadecimal digits. */
const HASH_LENGTHS = [32, 40, 64, 128];
const ZERO = 48;
const ZEROS = 0x30303030;
const LOWER_CASE = 0x20202020;
const encoder = new TextEncoder();

/** For each byte that is a hexadecimal digit, that digit in lower case. */
const HEX_DIGITS = new Uint8Array(256);
for (const digit of '0123456789abcdefABCDEF') HEX_DIGITS[digit.charCodeAt(0)] = digit.toLowerCase().charCodeAt(0);

/** Whether all four bytes are. Each pair of sums sets a byte's top bit at the start of a range, and past its end. */
function areHexDigits(word: number): boolean {
  const lower = word | LOWER_CASE;
  const digits = (word + 0x50505050) & ~(word + 0x46464646);
  const letters = (lower + 0x1f1f1f1f) & ~(lower + 0x19191919);
  return ((~(digits | letters) | word) & 0x80808080) === 0;
}

/** Numbers the entities that one file's alerts name. */
export class EntityReader {
  private readonly index = new TupleIndex();
  private text = new Uint8Array(0);
  private view = new DataView(this.text.buffer);
  private textLength = 0;
  private textEnd = new Uint32Array(0);
  private mentions = new Uint32Array(0);
  private mentionCount = 0;
  private mentionEnd = new Uint32Array(0);
  private rowCount = 0;
  private rowStart = 0;
  private overflowed = false;
  private readonly cellCaches: Partial<Record<TextEntityType, Dictionary<number[]>>> = {};

  /** Notes what the alert in `row` names. Rows come in order. */
  read(cells: Cells, mentions: readonly EntityMention[], row: number): void {
    this.rowStart = this.mentionCount;
    for (let i = 0; i < mentions.length; i++) {
      const { cell, type } = mentions[i];
      if (cells.isEmpty(cell)) continue;
      if (type === 'hash') this.readHashes(cells, cell);
      else for (const entity of this.getCellCache(type).decode(cells, cell)) this.addMention(entity);
    }
    if (this.mentionCount > this.rowStart) this.endRows(row + 1, this.rowStart, this.mentionCount);
  }

  /** The first account that the alert in `row` names, else its first mailbox, else `NONE`. */
  findPerson(row: number): number {
    if (row >= this.rowCount) return NONE;
    let mailbox = NONE;
    for (let at = this.rowStart; at < this.mentionCount; at++) {
      const type = this.index.getElement(this.mentions[at], 2);
      if (type === ACCOUNT) return this.mentions[at];
      if (type === MAILBOX && mailbox === NONE) mailbox = this.mentions[at];
    }
    return mailbox;
  }

  /** Near a limit, only reading row by row tells which entities are kept. */
  hasRoomFor({ count, text }: EntityTable): boolean {
    const textBytes = this.textLength + text.length + 3 * ENTITY_LIMITS.characters;
    return this.index.size + count < ENTITY_LIMITS.perFile && textBytes < ENTITY_LIMITS.textBytes;
  }

  /** Adds the entities of the alerts from `firstRow` on, and gives the number here of each. */
  append({ count, type, key, text, textEnd, mentions, mentionEnd }: EntityTable, firstRow: number): Int32Array {
    this.reserveText(text.length);
    const ids = new Int32Array(count);
    for (let entity = 0, start = 0; entity < count; start = textEnd[entity++]) {
      const { size } = this.index;
      ids[entity] = this.index.add(key[2 * entity], key[2 * entity + 1], type[entity]);
      if (ids[entity] < size) continue;
      this.text.set(text.subarray(start, textEnd[entity]), this.textLength);
      this.keepText(size, this.textLength + textEnd[entity] - start);
    }
    const firstMention = this.mentionCount;
    this.mentionCount += mentions.length;
    this.mentions = ensureCapacity(this.mentions, this.mentionCount);
    for (let i = 0; i < mentions.length; i++) this.mentions[firstMention + i] = ids[mentions[i]];
    this.endRows(firstRow + mentionEnd.length, firstMention, this.mentionCount);
    for (let row = 0; row < mentionEnd.length; row++) this.mentionEnd[firstRow + row] = firstMention + mentionEnd[row];
    return ids;
  }

  finish(alertCount: number): { entities?: EntityTable; assumed: string[] } {
    const count = this.index.size;
    if (!count) return { assumed: [] };
    this.endRows(alertCount, this.mentionCount, this.mentionCount);
    const type = new Uint8Array(count);
    const key = new Int32Array(2 * count);
    for (let entity = 0; entity < count; entity++) {
      key[2 * entity] = this.index.getElement(entity, 0);
      key[2 * entity + 1] = this.index.getElement(entity, 1);
      type[entity] = this.index.getElement(entity, 2);
    }
    // Copies, since storage would otherwise keep each column's spare room too.
    const entities = {
      count,
      type,
      key,
      text: this.text.slice(0, this.textLength),
      textEnd: this.textEnd.slice(0, count),
      mentions: this.mentions.slice(0, this.mentionCount),
      mentionEnd: this.mentionEnd.slice(0, alertCount),
    };
    const overflow = `Only the first ${formatNumber(count)} different accounts, files, hashes, domains and URLs are kept.`;
    return { entities, assumed: this.overflowed ? [overflow] : [] };
  }

  /** Ends the lists of the rows before `rowCount`: the last at `end`, and those without entities at `start`. */
  private endRows(rowCount: number, start: number, end: number): void {
    this.mentionEnd = ensureCapacity(this.mentionEnd, rowCount);
    for (; this.rowCount < rowCount; this.rowCount++) this.mentionEnd[this.rowCount] = start;
    this.mentionEnd[rowCount - 1] = end;
  }

  private getCellCache(type: TextEntityType): Dictionary<number[]> {
    const known = this.cellCaches[type];
    if (known && known.size < MAX_CACHED_CELLS) return known;
    return (this.cellCaches[type] = new Dictionary((text) =>
      parseEntities(type, text.slice(0, MAX_CELL_LENGTH)).map((entity) => this.addEntity(entity)),
    ));
  }

  private addEntity({ type, value }: Entity): number {
    this.reserveText(3 * ENTITY_LIMITS.characters);
    const room = this.text.subarray(this.textLength);
    const { written } = encoder.encodeInto(value.slice(0, ENTITY_LIMITS.characters), room);
    return this.intern(ENTITY_TYPES.indexOf(type), written);
  }

  /** Every run of hexadecimal digits that is as long as a hash, so that `MD5=…,SHA256=…` and lists need no parser. */
  private readHashes(cells: Cells, cell: number): void {
    const { bytes, view } = cells;
    const end = cells.ends[cell];
    this.reserveText(end - cells.starts[cell]);
    const { text } = this;
    for (let at = cells.starts[cell]; at < end; at++) {
      const start = at;
      let to = this.textLength;
      let differs = 0;
      for (; at + 4 <= end; at += 4, to += 4) {
        const word = view.getInt32(at, true);
        if (!areHexDigits(word)) break;
        this.view.setInt32(to, word | LOWER_CASE, true);
        differs |= word ^ ZEROS;
      }
      for (let digit; at < end && (digit = HEX_DIGITS[bytes[at]]) !== 0; at++) {
        text[to++] = digit;
        differs |= digit ^ ZERO;
      }
      if (differs && HASH_LENGTHS.includes(at - start) && !followsImphash(bytes, start))
        this.addMention(this.intern(HASH, at - start));
    }
  }

  private reserveText(bytes: number): void {
    if (this.textLength + bytes <= this.text.length) return;
    this.text = ensureCapacity(this.text, this.textLength + bytes);
    this.view = new DataView(this.text.buffer);
  }

  /** The number of the entity whose value has just been written past the end of the text. A new one keeps it. */
  private intern(type: number, length: number): number {
    const { text, view, index } = this;
    const end = this.textLength + length;
    // No secret seed, unlike `Dictionary`: these keys are stored, and compared between files.
    let a = 0x243f6a88 + type;
    let b = 0x13198a2e + length;
    for (let at = this.textLength; at < end; at += 4) {
      let word = 0;
      if (at + 4 <= end) word = view.getInt32(at, true);
      else for (let i = at; i < end; i++) word = (word << 8) | text[i];
      a = Math.imul(a ^ word, 0xcc9e2d51);
      a ^= a >>> 15;
      b = Math.imul(b + word, 0x85ebca6b);
      b = ((b ^ (b >>> 13)) + a) | 0;
    }
    const { size } = index;
    if (size >= ENTITY_LIMITS.perFile || end > ENTITY_LIMITS.textBytes) {
      const known = index.find(a, b, type);
      this.overflowed ||= known === NONE;
      return known;
    }
    const entity = index.add(a, b, type);
    if (entity === size) this.keepText(entity, end);
    return entity;
  }

  private keepText(entity: number, end: number): void {
    this.textEnd = ensureCapacity(this.textEnd, entity + 1);
    this.textEnd[entity] = this.textLength = end;
  }

  private addMention(entity: number): void {
    if (entity === NONE || this.mentionCount - this.rowStart >= ENTITY_LIMITS.perAlert) return;
    for (let at = this.rowStart; at < this.mentionCount; at++) if (this.mentions[at] === entity) return;
    this.mentions = ensureCapacity(this.mentions, this.mentionCount + 1);
    this.mentions[this.mentionCount++] = entity;
  }
}

const IMPHASH = encoder.encode('IMPHASH=');

/** Sysmon lists the hash of a program's imports beside its own. Unrelated programs share that one. */
function followsImphash(bytes: Uint8Array, start: number): boolean {
  for (let back = 1; back <= IMPHASH.length; back++)
    if (bytes[start - back] !== IMPHASH[IMPHASH.length - back]) return false;
  return true;
}
