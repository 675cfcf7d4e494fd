// Rules out nearly every record from its bytes alone, so that few are decoded and searched. It never rules out a match.
import type { IndicatorList } from '../../model/indicators';
import { listUrlHosts } from './lookup';

const SHORTEST_HASH = 32;
const DOTS_IN_IPV4 = 3;
const DOT = '.'.charCodeAt(0);
const BACKSLASH = '\\'.charCodeAt(0);

function tabulate(pattern: RegExp): Uint8Array {
  return Uint8Array.from({ length: 256 }, (_, byte) => Number(pattern.test(String.fromCharCode(byte))));
}
const IS_ALPHANUMERIC = tabulate(/[a-zA-Z\d]/);
const IS_IN_LABEL = tabulate(/[\w-]/);
const OPENS_BRACKET = tabulate(/[[({]/);
/** After an opening bracket: `[.]` and `[dot]`. */
const STARTS_DEFANGED_DOT = tabulate(/[.dD]/);
/** The end of `://` or `[://]`. */
const MAY_PRECEDE_HOST = tabulate(/[/\])}]/);
const UNICODE_ESCAPE = 'u'.charCodeAt(0);

/** One step of FNV-1a. Setting bit 5 makes it blind to case. */
const addToHash = (hash: number, code: number): number => Math.imul(hash ^ (code | 0x20), 0x01000193);
const EMPTY_HASH = 0x811c9dc5 | 0;

/** Texts are hashed from their end, so that each parent domain's hash is on the way to that of the whole name. */
function hashText(text: string): number {
  let hash = EMPTY_HASH;
  for (let at = text.length - 1; at >= 0; at--) hash = addToHash(hash, text.charCodeAt(at));
  return hash;
}

function hashBytes(bytes: Uint8Array, start: number, end: number): number {
  let hash = EMPTY_HASH;
  for (let at = end - 1; at >= start; at--) hash = addToHash(hash, bytes[at]);
  return hash;
}

/** A Bloom filter that keeps a hash's three bits in one word, so that a look-up reads memory once. */
class BloomFilter {
  private readonly words: Int32Array;
  private readonly shift: number;

  constructor(count: number) {
    this.shift = Math.clz32(Math.max(1024, count));
    this.words = new Int32Array(2 ** (32 - this.shift));
  }

  add(hash: number): void {
    this.words[this.findWord(hash)] |= toBits(hash);
  }

  mayHave(hash: number): boolean {
    return (~this.words[this.findWord(hash)] & toBits(hash)) === 0;
  }

  private findWord(hash: number): number {
    return Math.imul(hash, 0x9e3779b1) >>> this.shift;
  }
}

const toBits = (hash: number): number => (1 << (hash >>> 27)) | (1 << (hash >>> 22)) | (1 << (hash >>> 17));

export class IndicatorPrefilter {
  private readonly filter: BloomFilter;
  private readonly hasRanges: boolean;

  constructor(list: IndicatorList) {
    const hosts = listUrlHosts(list);
    this.filter = new BloomFilter(list.values.size + hosts.size);
    // A mailbox goes by its domain.
    for (const value of list.values) this.filter.add(hashText(value.slice(value.lastIndexOf('@') + 1)));
    for (const host of hosts) this.filter.add(hashText(host));
    this.hasRanges = list.ranges.length > 0;
  }

  /** Reads the record backwards, label by label. */
  mayMatch(bytes: Uint8Array, start: number, end: number): boolean {
    const { filter } = this;
    let hash = EMPTY_HASH;
    let dots = 0;
    for (let at = end - 1; at >= start; at--) {
      const labelEnd = at + 1;
      let hashWithoutFirst = hash;
      for (; at >= start && IS_IN_LABEL[bytes[at]]; at--) {
        hashWithoutFirst = hash;
        hash = addToHash(hash, bytes[at]);
      }
      const length = labelEnd - at - 1;
      const before = at < start ? 0 : bytes[at];
      if (length >= SHORTEST_HASH && this.mayHoldHash(bytes, at + 1, labelEnd)) return true;
      if (dots && length && filter.mayHave(hash)) return true;
      if (before === DOT && length) {
        hash = addToHash(hash, DOT);
        dots++;
        continue;
      }
      // The first letter may belong to an escape such as `\n`.
      if (before === BACKSLASH && dots && (filter.mayHave(hashWithoutFirst) || bytes[at + 1] === UNICODE_ESCAPE))
        return true;
      if (dots === DOTS_IN_IPV4 && this.hasRanges && MAY_PRECEDE_HOST[before]) return true;
      if (OPENS_BRACKET[before] && STARTS_DEFANGED_DOT[bytes[at + 1]]) return true;
      hash = EMPTY_HASH;
      dots = 0;
    }
    return false;
  }

  /** A hash may be a part of a label, as in `sample_<hash>`. */
  private mayHoldHash(bytes: Uint8Array, labelStart: number, labelEnd: number): boolean {
    if (bytes[labelStart - 1] === BACKSLASH) return true;
    for (let start = labelStart, end = start; start < labelEnd; start = ++end) {
      while (end < labelEnd && IS_ALPHANUMERIC[bytes[end]]) end++;
      if (end - start >= SHORTEST_HASH && this.filter.mayHave(hashBytes(bytes, start, end))) return true;
    }
    return false;
  }
}
