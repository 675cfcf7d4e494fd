import type { AlertTable } from '../../model/alerts';
import { keyOf } from '../../model/names';
import type { ColumnChoice, Role, SeverityScale } from '../../model/source';
import { SKIPPED, type Layout, type Reader, type RowReader } from '../layouts/layout';
import type { Clock } from '../time/clock';
import { AlertBuilder } from './builder';
import { END_ROLES, type Keys } from './columns';
import type { AlertFormat } from './format';
import { RecordPicker, RowPicker } from './picker';

/** Everything decided about a file before its alerts are read. */
interface AlertPlan {
  layout: Layout;
  format?: AlertFormat;
  keys: Keys;
  columns: ColumnChoice;
  scale?: SeverityScale;
  clock: Clock;
  fileBytes: number;
}

export async function readAlerts(
  { layout, format, keys, columns, scale, clock, fileBytes }: AlertPlan,
  { tally, afterChunk }: Pick<Reader, 'tally' | 'afterChunk'>,
): Promise<{ alerts: AlertTable; assumed: string[] }> {
  const builder = new AlertBuilder(format, clock, fileBytes);
  const reshape = await format?.reshaper?.(layout);
  const records = new RecordPicker(keys);
  // Spreadsheets leave out a row's empty cells at the end, but a row that stops before its target has lost it.
  const place = (role: Role): number => layout.fields.indexOf(columns[role] ?? '');
  const firstEnd = END_ROLES.map(place).find((cell) => cell >= 0) ?? 0;
  const shortest = layout.id === 'csv' ? 1 + Math.max(place('time'), place('signature'), place('target'), firstEnd) : 0;

  function rows(fields: string[]): RowReader {
    const picker = new RowPicker(fields, keys);
    return {
      wants: (cell) => picker.wants(cell),
      read(cells, at) {
        if (cells.count < shortest) return `it has only ${cells.count} of the table’s ${fields.length} cells`;
        picker.pick(cells);
        return builder.add(cells, picker, tally.record, at);
      },
    };
  }
  await layout.scan({
    tally,
    afterChunk,
    rows: reshape ? undefined : rows,
    record(record, at) {
      const shaped = reshape ? reshape(record) : record;
      if (!shaped) return SKIPPED;
      records.pick(shaped);
      return builder.add(records.cells, records, tally.record, at);
    },
  });
  const { alerts, assumed } = builder.finish(keyOf(columns.severity ?? ''), scale ?? format?.scale);
  return { alerts: { ...alerts, runs: await format?.runs?.(layout, alerts) }, assumed };
}
