// The page and the command line each start threads in their own way, and say here how.
import type { SourceOptions } from '../../model/source';
import type { AlertPart } from '../alerts/builder';
import type { RecordCounts } from '../layouts/layout';
import type { ByteRange } from '../split/chunks';

/** What one range of a file held. */
export interface RangeResult {
  alerts: AlertPart;
  /** Its lines are counted from 0. */
  counts: RecordCounts;
  lineCount: number;
}

export interface RangeReaderApi {
  open: (blob: Blob, options: SourceOptions) => Promise<void>;
  read: (range: ByteRange) => Promise<RangeResult | undefined>;
}

/** A `RangeReader` on a thread of its own, for one file. */
export interface ReadingThread extends RangeReaderApi {
  stop(): void;
}

export interface ThreadSupply {
  cores: number;
  start(): ReadingThread;
  /** Less is not worth a thread's while. */
  minRangeBytes?: number;
}

let supply: ThreadSupply | undefined;

export function supplyReadingThreads(threads: ThreadSupply | undefined): void {
  supply = threads;
}

export const getThreadSupply = (): ThreadSupply | undefined => supply;

const MAX_THREADS = 5;
const MIN_RANGE_BYTES = 2 ** 21;
/** A smaller file, counted in the smallest ranges, has been read before a thread is of any use. */
const MIN_FILE_RANGES = 16;

export const getMinRangeBytes = (): number => supply?.minRangeBytes ?? MIN_RANGE_BYTES;

export const countUsefulThreads = (fileBytes: number): number =>
  Math.min(MAX_THREADS, (supply?.cores ?? 1) - 1, Math.floor(fileBytes / getMinRangeBytes() / MIN_FILE_RANGES));
