// Shares the ranges of a large file among threads. Their results are only offers: a range whose start was guessed
// wrong, or whose thread failed for any reason, is read here after all. So the table, and any error, is that of one thread.
import { readBytes } from '../../model/blobs';
import type { SourceOptions } from '../../model/source';
import { NONE } from '../../table/columns';
import type { AlertBuilder } from '../alerts/builder';
import type { RecordRanges, RecordReader } from '../layouts/layout';
import { splitRange, type ByteRange, type Splitter } from '../split/chunks';
import { countUsefulThreads, getMinRangeBytes, getThreadSupply, type RangeResult, type ReadingThread } from './supply';

/** What each core reads in a round, counted in the smallest ranges. It bounds the memory of the results that wait to be joined. */
const ROUND_RANGES = 64;
const CHUNKS_PER_RANGE = 4;
/** A thread takes less than its share of what is left, in case it is the slower. */
const CLAIMED_SHARE = 0.7;
/** How many bytes are searched for the start of a record. */
const SEARCH_BYTES = 2 ** 16;
/** A range is given up if its thread needs this much more than twice our own time for the round. */
const GRACE_MS = 1000;

export async function scanWithThreads(
  ranges: RecordRanges,
  reader: RecordReader,
  builder: AlertBuilder,
  options: SourceOptions,
): Promise<void> {
  const supply = getThreadSupply();
  const scan = new SharedScan(ranges, reader, builder, getMinRangeBytes());
  const length = countUsefulThreads(ranges.blob.size);
  if (supply && length > 0) {
    const threads = Array.from({ length }, () => supply.start());
    try {
      await scan.shareWith(threads, options);
    } finally {
      for (const thread of threads) thread.stop();
    }
  }
  await scan.readUntil(ranges.blob.size);
}

/** A stretch of the file. This thread reads it from its start while the others take ranges off its end, until they meet. */
interface Round extends ByteRange {
  /** The ranges past `end`, in order. */
  offers: { range: ByteRange; result: Promise<RangeResult | undefined> }[];
  cores: number;
}

class SharedScan {
  private readonly splitter: Splitter;
  /** Every record before this offset is in the table. */
  private position: number;
  /** How far the file has been looked at. An unfinished record may lie between the two. */
  private reached: number;
  /** The bytes that threads have read and that are not joined yet. */
  private offeredBytes = 0;

  constructor(
    private readonly ranges: RecordRanges,
    private readonly reader: RecordReader,
    private readonly builder: AlertBuilder,
    private readonly minRangeBytes: number,
  ) {
    this.splitter = ranges.createSplitter(reader);
    this.position = this.reached = ranges.start;
  }

  readUntil(end: number): Promise<void> {
    return this.read({ start: this.position, end });
  }

  private async read(range: ByteRange): Promise<void> {
    const chunkBytes = this.minRangeBytes / CHUNKS_PER_RANGE;
    this.position = await splitRange(this.ranges.blob, range, this.splitter, (at) => this.advance(at), chunkBytes);
  }

  /** Reads all but the file's end. Nothing waits for a thread to start, and one that hangs is given no more. */
  async shareWith(threads: ReadingThread[], options: SourceOptions): Promise<void> {
    const { blob } = this.ranges;
    const cores = threads.length + 1;
    let idle = threads.map((thread) => thread.open(blob, options));
    void Promise.allSettled(idle);
    while (blob.size - this.reached > 2 * this.minRangeBytes) {
      const remaining = blob.size - this.searchBytes - this.reached;
      const rounds = Math.ceil(remaining / (cores * ROUND_RANGES * this.minRangeBytes));
      const target = this.reached + Math.floor(remaining / rounds);
      const round: Round = { start: this.position, end: await this.guessRecordStart(target), offers: [], cores };
      idle = idle.map((turn, i) => turn.then(() => this.keepBusy(threads[i], round)));
      void Promise.allSettled(idle);
      await this.readRound(round);
    }
  }

  private async keepBusy(thread: ReadingThread, round: Round): Promise<void> {
    for (;;) {
      const bytes = Math.floor((CLAIMED_SHARE * (round.end - this.reached)) / round.cores);
      if (bytes < this.minRangeBytes) return;
      const start = await this.guessRecordStart(round.end - bytes);
      // Meanwhile this thread has read on, and another may have taken a range.
      if (start <= this.reached || round.end - start < this.searchBytes) continue;
      const range = { start, end: round.end };
      const result = thread.read(range).catch(() => undefined);
      round.end = start;
      round.offers.unshift({ range, result });
      if ((await result) && this.reached < start) this.offeredBytes += range.end - start;
    }
  }

  private async readRound(round: Round): Promise<void> {
    const started = performance.now();
    await this.read(round);
    const timeoutMs = performance.now() - started + GRACE_MS;
    this.offeredBytes = 0;
    for (const { range, result } of round.offers) {
      const startsAtRecord = this.position === range.start && !this.splitter.isOutsideRecords;
      const offered = startsAtRecord ? await awaitWithin(timeoutMs, result) : undefined;
      if (offered && this.append(offered)) this.position = this.reached = range.end;
      else await this.readUntil(range.end);
    }
  }

  private advance(offset: number): Promise<void> | void {
    this.reached = offset;
    return this.reader.afterChunk?.(offset + this.offeredBytes);
  }

  private append({ alerts, counts, lineCount }: RangeResult): boolean {
    const { tally } = this.reader;
    if (!this.builder.append(alerts, tally.record - 1)) return false;
    tally.append(counts, this.splitter.line);
    this.splitter.line += lineCount;
    return true;
  }

  private get searchBytes(): number {
    return Math.min(SEARCH_BYTES, this.minRangeBytes / 2);
  }

  /** With no sign of a record, any offset will do: a wrong guess costs only the ranges on either side of it. */
  private async guessRecordStart(from: number): Promise<number> {
    const start = this.ranges.guessRecordStart(await readBytes(this.ranges.blob, from, from + this.searchBytes));
    return start === NONE ? from : from + start;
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
