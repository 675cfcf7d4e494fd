// Shares the ranges of a large file among threads. Their results are only offers: a range whose start was guessed
// wrong, or whose thread failed for any reason, is read here after all. So the table, and any error, is that of one thread.
import type { SourceOptions } from '../../model/source';
import { NONE } from '../../table/columns';
import type { AlertBuilder } from '../alerts/builder';
import type { RecordRanges, RecordReader } from '../layouts/layout';
import { splitRange, type ByteRange, type Splitter } from '../split/chunks';
import { getThreadSupply, type RangeResult, type ReadingThread } from './supply';

const MAX_THREADS = 5;
const MIN_RANGE_BYTES = 2 ** 22;
/** A smaller file, counted in the smallest ranges, has been read before a thread is of any use. */
const MIN_FILE_RANGES = 8;
/** Likewise the largest range. It bounds the memory of the results that wait to be joined. */
const MAX_RANGE_FACTOR = 32;
/** How many bytes are searched for the start of a record. */
const SEARCH_BYTES = 2 ** 16;
/** A thread that needs this much more than twice our own time for as many bytes is given up. */
const GRACE_MS = 1000;

export async function scanWithThreads(
  ranges: RecordRanges,
  reader: RecordReader,
  builder: AlertBuilder,
  options: SourceOptions,
): Promise<void> {
  const supply = getThreadSupply();
  const minRangeBytes = supply?.minRangeBytes ?? MIN_RANGE_BYTES;
  const scan = new SharedScan(ranges, reader, builder, minRangeBytes);
  const fileRanges = Math.floor(ranges.blob.size / minRangeBytes);
  if (supply && supply.cores > 1 && fileRanges >= MIN_FILE_RANGES) {
    const count = Math.min(MAX_THREADS, supply.cores - 1, Math.floor(fileRanges / MIN_FILE_RANGES));
    const threads = Array.from({ length: count }, () => supply.start());
    try {
      await scan.shareWith(threads, options);
    } finally {
      for (const thread of threads) thread.stop();
    }
  }
  await scan.readUntil(ranges.blob.size);
}

class SharedScan {
  private readonly splitter: Splitter;
  /** Every record before this offset is in the table. */
  private position: number;
  /** How far the file has been looked at. An unfinished record may lie between the two. */
  private reached: number;

  constructor(
    private readonly ranges: RecordRanges,
    private readonly reader: RecordReader,
    private readonly builder: AlertBuilder,
    private readonly minRangeBytes: number,
  ) {
    this.splitter = ranges.createSplitter(reader);
    this.position = this.reached = ranges.start;
  }

  async readUntil(end: number): Promise<void> {
    this.position = await splitRange(
      this.ranges.blob,
      { start: this.position, end },
      this.splitter,
      this.reader.afterChunk,
    );
    this.reached = end;
  }

  /** Reads all but the file's end, or less if the threads fail. Nothing waits for them to start. */
  async shareWith(all: ReadingThread[], options: SourceOptions): Promise<void> {
    const { blob } = this.ranges;
    let threads: ReadingThread[] | undefined;
    Promise.all(all.map((thread) => thread.open(blob, options))).then(
      () => (threads = all),
      () => (threads = []),
    );
    while (threads?.length !== 0 && blob.size - this.reached > 2 * this.minRangeBytes) {
      if (threads) threads = await this.readRound(threads);
      else await this.readUntil(this.reached + this.minRangeBytes);
    }
  }

  /** Reads one range here and one on each thread, and gives the threads that are still of use. */
  private async readRound(threads: ReadingThread[]): Promise<ReadingThread[]> {
    const ranges = await this.cutRanges(threads.length);
    if (!ranges.length) return [];
    const results = ranges.map((range, i) => threads[i].read(range).catch(() => undefined));
    const started = performance.now();
    await this.readUntil(ranges[0].start);
    const timeoutMs = performance.now() - started + GRACE_MS;

    const failed = new Set<ReadingThread>();
    for (const [i, range] of ranges.entries()) {
      const startsAtRecord = this.position === range.start && !this.splitter.isOutsideRecords;
      const result = startsAtRecord ? await awaitWithin(timeoutMs, results[i]) : undefined;
      if (result && this.append(result, range)) await this.reader.afterChunk?.(range.end);
      else {
        failed.add(threads[i]);
        await this.readUntil(range.end);
      }
    }
    return threads.filter((thread) => !failed.has(thread));
  }

  private append({ alerts, counts, lineCount }: RangeResult, { end }: ByteRange): boolean {
    const { tally } = this.reader;
    if (!this.builder.append(alerts, tally.record - 1)) return false;
    tally.append(counts, this.splitter.line);
    this.splitter.line += lineCount;
    this.position = this.reached = end;
    return true;
  }

  /** The threads' next ranges, after one of the same length for this thread. */
  private async cutRanges(threadCount: number): Promise<ByteRange[]> {
    const { blob } = this.ranges;
    const searchBytes = Math.min(SEARCH_BYTES, this.minRangeBytes / 2);
    const remaining = blob.size - searchBytes - this.reached;
    const shares = Math.min(threadCount + 1, Math.ceil(remaining / this.minRangeBytes));
    const rounds = Math.ceil(remaining / (shares * MAX_RANGE_FACTOR * this.minRangeBytes));
    const findStart = async (share: number): Promise<number> => {
      const from = this.reached + Math.floor((share * remaining) / (shares * rounds));
      const start = this.ranges.guessRecordStart(
        new Uint8Array(await blob.slice(from, from + searchBytes).arrayBuffer()),
      );
      return start === NONE ? NONE : from + start;
    };
    const guesses = await Promise.all(Array.from({ length: shares }, (_, i) => findStart(i + 1)));
    const starts = guesses.filter((start) => start !== NONE);
    return starts.slice(1).map((end, i) => ({ start: starts[i], end }));
  }
}

async function awaitWithin<T>(timeoutMs: number, result: Promise<T>): Promise<T | undefined> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  try {
    return await Promise.race([
      result,
      new Promise<undefined>((resolve) => (timer = setTimeout(() => resolve(undefined), timeoutMs))),
    ]);
  } finally {
    clearTimeout(timer);
  }
}
