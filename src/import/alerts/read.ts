import type { AlertTable } from '../../model/alerts';
import { toFieldKey } from '../../model/field-names';
import type { SourceOptions } from '../../model/source';
import type { FileLayout, RecordReader } from '../layouts/layout';
import { scanWithThreads } from '../threads/scan';
import type { TimeReader } from '../time/time-reader';
import { AlertBuilder } from './builder';
import type { AlertPlanner } from './planner';
import { createAlertRecordReader } from './record-reader';

interface AlertFile {
  layout: FileLayout;
  planner: AlertPlanner;
  /** Those by which the planner and the clock were made. */
  options: SourceOptions;
  clock: TimeReader;
  fileBytes: number;
}

export async function readAlerts(
  { layout, planner, options, clock, fileBytes }: AlertFile,
  { tally, afterChunk }: Pick<RecordReader, 'tally' | 'afterChunk'>,
): Promise<{ alerts: AlertTable; assumed: string[] }> {
  const builder = new AlertBuilder(clock, { start: 0, end: fileBytes });
  const reader = {
    ...createAlertRecordReader({ layout, planner, scale: options.severityScale }, builder, tally),
    afterChunk,
  };
  if (layout.ranges && !planner.relatesRecords) await scanWithThreads(layout.ranges, reader, builder, options);
  else await layout.scan(reader);
  const { alerts, assumed } = builder.finish(toFieldKey(planner.chosen.severity?.[0] ?? ''));
  const runs = (await planner.format?.readRuns?.(layout, alerts)) ?? alerts.runs;
  return { alerts: { ...alerts, runs }, assumed: [...planner.assumed, ...assumed] };
}
