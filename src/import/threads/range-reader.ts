import type { SourceOptions } from '../../model/source';
import { AlertBuilder } from '../alerts/builder';
import { createAlertRecordReader, type PlannedFile } from '../alerts/record-reader';
import { planImport } from '../import-plan';
import { detectLayout } from '../layouts';
import { RecordTally } from '../layouts/layout';
import { splitRange, type ByteRange, type Splitter } from '../split/chunks';
import { TimeReader } from '../time/time-reader';
import type { RangeResult } from './supply';

/** Reads ranges of one file of alerts, for another thread that joins them. */
export class RangeReader {
  private opened?: PlannedFile & { options: SourceOptions; planCount: number; blob: Blob };
  /** V8 drops compiled code together with the last object of a shape that it was compiled for. */
  private latestSplitter?: Splitter;

  /** Plans are code and cannot be sent, but the same file and options always give the same ones. */
  async open(blob: Blob, options: SourceOptions): Promise<void> {
    const layout = await detectLayout(blob);
    const { planner } = await planImport(layout, options);
    this.opened = { layout, planner, scale: options.severityScale, options, blob, planCount: planner.planCount };
  }

  /** Reads a sample and gives nothing, so that the code is compiled when a file comes. */
  async warmUp(sample: Blob): Promise<void> {
    await this.open(sample, {});
    await this.read({ start: 0, end: sample.size });
  }

  /** Nothing if the range does not end between two records. */
  async read(range: ByteRange): Promise<RangeResult | undefined> {
    // A failed range may have left a plan behind, perhaps of records that only a wrong start made up.
    if (this.opened && this.opened.planner.planCount > this.opened.planCount)
      await this.open(this.opened.blob, this.opened.options);
    const file = this.opened;
    if (!file?.layout.ranges) return undefined;
    const { ranges } = file.layout;
    const tally = new RecordTally();
    const builder = new AlertBuilder(new TimeReader(file.options), range);
    const splitter = ranges.createSplitter(createAlertRecordReader(file, builder, tally), true);
    this.latestSplitter = splitter;
    splitter.line = 0;
    const end = await splitRange(ranges.blob, range, splitter, () => {
      // A new kind of record is planned from the first of its kind, which may lie in an earlier range.
      if (file.planner.planCount > file.planCount) throw new Error('The range holds a new kind of record.');
    });
    if (end !== range.end || splitter.isOutsideRecords) return undefined;
    return { alerts: builder.toPart(), counts: tally, lineCount: splitter.line };
  }
}
