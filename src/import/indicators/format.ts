import type { FileHead, FileLayout } from '../layouts/layout';
import type { IndicatorListBuilder } from './builder';

/** One way to read a file as a list of indicators. */
export interface IndicatorListReader {
  format: string;
  /** `maybe` if it could be alerts or an inventory as well, and `no` if it is a list only when the analyst says so. */
  isList: 'yes' | 'maybe' | 'no';
  /** Why it is none, whatever the analyst says. */
  objection?: string;
  read(builder: IndicatorListBuilder, afterChunk: (bytesDone: number) => Promise<void> | void): Promise<void>;
}

/** Nothing if the file is not in this format. */
export type IndicatorListFormat = (head: FileHead, layout: FileLayout) => IndicatorListReader | undefined;
