import { InputError } from '../../model/errors';
import type { Telemetry, ColumnUse } from '../../model/telemetry';
import { SECOND } from '../../model/time';
import { formatCount, quoteText } from '../../model/format';
import { Cells } from '../../table/cells';
import { NONE } from '../../table/columns';
import { groupBy } from '../../table/groups';
import { flattenRecord } from '../fields';
import {
  SKIPPED,
  IMPORTED,
  RecordTally,
  type FileLayout,
  type RecordOutcome,
  type RecordReader,
  type RowReader,
} from '../layouts/layout';
import { isNumeric } from '../column-profile';
import type { RecordPosition } from '../split/chunks';
import { TimeReader, type TimeReaderOptions } from '../time/time-reader';
import { TelemetryBuilder } from './builder';
import { NumberReader } from './numbers';
import { isRelativeTime, isTrueForMost, inferTelemetryRoles } from './roles';

const DOLLAR = 36;
const NINE = 57;
/** WinCC logs its own stops and errors as if they were tags. */
const RUNTIME_MARK = /^\$RT_\w+\$$/;

interface TelemetryPlan {
  layout: FileLayout;
  uses?: Record<string, ColumnUse>;
  clock: TimeReaderOptions;
  fileBytes: number;
  afterChunk: RecordReader['afterChunk'];
}

interface TelemetryReadResult {
  telemetry: Telemetry;
  tally: RecordTally;
  clock: TimeReader;
  assumed: string[];
}

export async function readTelemetry(plan: TelemetryPlan): Promise<TelemetryReadResult> {
  const { layout } = plan;
  if (
    layout.id === 'csv' &&
    (layout.unnamed || isTrueForMost(layout.fields, (field) => isNumeric(field) || /^column \d/.test(field)))
  )
    throw new InputError('it has no header; add a first row that names its columns');
  const numbers = new NumberReader();
  const read = await scan(plan, numbers);
  const grouping = numbers.findGroupingMark();
  return grouping ? scan(plan, new NumberReader(grouping)) : read;
}

async function scan(plan: TelemetryPlan, numbers: NumberReader): Promise<TelemetryReadResult> {
  const { layout, uses, fileBytes, afterChunk } = plan;
  const roles = inferTelemetryRoles(layout, uses);
  const relative = roles.time !== undefined && isRelativeTime(layout, roles.time);
  const tally = new RecordTally();
  const clock = new TimeReader(plan.clock);
  const builder = new TelemetryBuilder(
    [roles.source, roles.target, roles.label, roles.tag, roles.payload],
    numbers,
    fileBytes,
  );
  for (const field of layout.fields) builder.getColumnBuilder(field).column.isNominal = layout.nominal?.includes(field);
  const isTable = layout.id === 'csv' || layout.id === 'arff';
  let untimedCount = 0;
  let firstProblem = '';

  function readTime(cells: Cells, timeCell: number, dateCell: number): number {
    const cell = timeCell !== NONE && cells.isEmpty(timeCell) ? NONE : timeCell;
    const time =
      relative && cell !== NONE
        ? SECOND * Number(cells.text(cell).replace(',', '.'))
        : clock.read(cells, cell, cell === NONE ? NONE : dateCell, builder.count);
    if (typeof time === 'number' && !Number.isNaN(time)) return time;
    if (!untimedCount++)
      firstProblem = typeof time === 'string' ? time : `${quoteText(cells.text(cell))} is not a number`;
    return NaN;
  }

  function createRowReader(fields: string[]): RowReader {
    const [timeCell, dateCell] = [roles.time, roles.date].map((name) => fields.indexOf(name ?? '\0'));
    const columns = fields.map((field, cell) =>
      cell === timeCell || cell === dateCell ? undefined : builder.getColumnBuilder(field),
    );
    const holdsUnitsOrTotals = (cells: Cells): boolean =>
      tally.record === 1
        ? !cells.texts().some(isNumeric) && [...(layout.sample.at(1)?.values() ?? [])].filter(isNumeric).length > 1
        : cells.ends[0] - cells.starts[0] < 8 &&
          cells.bytes[cells.starts[0]] > NINE &&
          /^(?:totals?|sum|summe)\W*$/i.test(cells.text(0));
    const tagCell = fields.indexOf(roles.tag ?? '\0');
    const firstByte = new TextEncoder().encode(fields[0])[0];
    return {
      wants: () => true,
      read(cells, place) {
        // A spreadsheet may leave out the empty cells at a row's end, but not most of the row.
        if (isTable && 2 * cells.count <= fields.length)
          return `it has only ${cells.count} of the table’s ${fields.length} cells`;
        if (isTable && cells.bytes[cells.starts[0]] === firstByte && fields.every((name, i) => name === cells.text(i)))
          return 'it repeats the header';
        if (isTable && holdsUnitsOrTotals(cells)) return 'it holds units or totals, not a record';
        if (tagCell !== NONE && cells.bytes[cells.starts[tagCell]] === DOLLAR && RUNTIME_MARK.test(cells.text(tagCell)))
          return SKIPPED;
        const time = roles.time ? readTime(cells, timeCell, dateCell) : NaN;
        const row = builder.begin(tally.record, place, time);
        for (let cell = Math.min(cells.count, columns.length) - 1; cell >= 0; cell--)
          columns[cell]?.put(cells, cell, row);
        return IMPORTED;
      },
    };
  }

  const flatCells = new Cells();
  const readFlat = (flat: Map<string, string>, place: RecordPosition): RecordOutcome =>
    createRowReader([...flat.keys()]).read(flatCells.fill([...flat.values()]), place);

  /** A JSON list repeats its field. Its items are joined, as they are in a record that is parsed whole. */
  function createListRowReader(fields: string[]): RowReader {
    const lists = [...groupBy(fields.keys(), (cell) => fields[cell])];
    if (lists.length === fields.length) return createRowReader(fields);
    const joinLists = (cells: Cells) =>
      lists.map(([field, items]) => [field, items.map((cell) => cells.text(cell)).join(', ')] as const);
    return { wants: () => true, read: (cells, place) => readFlat(new Map(joinLists(cells)), place) };
  }

  await layout.scan({
    tally,
    afterChunk,
    wantsFlags: true,
    rows: createListRowReader,
    record: (record, place) => readFlat(flattenRecord(record), place),
  });
  const { time, ...table } = builder.finish();
  clock.resolve(time);
  const assumed = [...clock.assumed];
  if (relative) assumed.push(`${quoteText(roles.time ?? '')} counts seconds from the start.`);
  if (untimedCount)
    assumed.push(`No time is known for ${formatCount(untimedCount, 'record')}: in the first, ${firstProblem}.`);
  const telemetry = { ...table, roles, time: roles.time ? time : undefined, isRelative: relative, isSparse: !isTable };
  return { telemetry, tally, clock, assumed };
}
