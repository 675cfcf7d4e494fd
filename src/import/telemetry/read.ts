import { InputError } from '../../model/errors';
import type { Telemetry, Use } from '../../model/telemetry';
import { SECOND } from '../../model/time';
import { counted, quoted } from '../../model/words';
import { Cells } from '../../table/cells';
import { NONE } from '../../table/columns';
import { groupBy } from '../../table/groups';
import { flatten } from '../fields';
import { SKIPPED, TAKEN, Tally, type Layout, type Outcome, type Reader, type RowReader } from '../layouts/layout';
import { isNumeric } from '../profile';
import type { Place } from '../split/chunks';
import { Clock, type ClockOptions } from '../time/clock';
import { TelemetryBuilder } from './builder';
import { NumberReader } from './numbers';
import { isRelative, mostly, rolesOf } from './roles';

const [DOLLAR, NINE] = [36, 57];
/** WinCC logs its own stops and errors as if they were tags. */
const RUNTIME_MARK = /^\$RT_\w+\$$/;

interface TelemetryPlan {
  layout: Layout;
  uses?: Record<string, Use>;
  clock: ClockOptions;
  fileBytes: number;
  afterChunk: Reader['afterChunk'];
}

interface ReadTelemetry {
  telemetry: Telemetry;
  tally: Tally;
  clock: Clock;
  assumed: string[];
}

export async function readTelemetry(plan: TelemetryPlan): Promise<ReadTelemetry> {
  const { layout } = plan;
  if (
    layout.id === 'csv' &&
    (layout.unnamed || mostly(layout.fields, (field) => isNumeric(field) || /^column \d/.test(field)))
  )
    throw new InputError('it has no header; add a first row that names its columns');
  const numbers = new NumberReader();
  const read = await scan(plan, numbers);
  const grouping = numbers.misread();
  return grouping ? scan(plan, new NumberReader(grouping)) : read;
}

async function scan(plan: TelemetryPlan, numbers: NumberReader): Promise<ReadTelemetry> {
  const { layout, uses, fileBytes, afterChunk } = plan;
  const roles = rolesOf(layout, uses);
  const relative = roles.time !== undefined && isRelative(layout, roles.time);
  const [tally, clock] = [new Tally(), new Clock(plan.clock)];
  const builder = new TelemetryBuilder(
    [roles.source, roles.target, roles.label, roles.tag, roles.payload],
    numbers,
    fileBytes,
  );
  for (const field of layout.fields) builder.column(field).column.isNominal = layout.nominal?.includes(field);
  const isTable = layout.id === 'csv' || layout.id === 'arff';
  let [untimed, firstComplaint] = [0, ''];

  function timeOf(cells: Cells, timeCell: number, dateCell: number): number {
    const cell = timeCell !== NONE && cells.isEmpty(timeCell) ? NONE : timeCell;
    const time =
      relative && cell !== NONE
        ? SECOND * Number(cells.text(cell).replace(',', '.'))
        : clock.read(cells, cell, cell === NONE ? NONE : dateCell, builder.count);
    if (typeof time === 'number' && !Number.isNaN(time)) return time;
    if (!untimed++) firstComplaint = typeof time === 'string' ? time : `${quoted(cells.text(cell))} is not a number`;
    return NaN;
  }

  function rows(fields: string[]): RowReader {
    const [timeCell, dateCell] = [roles.time, roles.date].map((name) => fields.indexOf(name ?? '\0'));
    const columns = fields.map((field, cell) =>
      cell === timeCell || cell === dateCell ? undefined : builder.column(field),
    );
    const isRemark = (cells: Cells): boolean =>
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
        if (isTable && isRemark(cells)) return 'it holds units or totals, not a record';
        if (tagCell !== NONE && cells.bytes[cells.starts[tagCell]] === DOLLAR && RUNTIME_MARK.test(cells.text(tagCell)))
          return SKIPPED;
        const time = roles.time ? timeOf(cells, timeCell, dateCell) : NaN;
        const row = builder.begin(tally.record, place, time);
        for (let cell = Math.min(cells.count, columns.length) - 1; cell >= 0; cell--)
          columns[cell]?.put(cells, cell, row);
        return TAKEN;
      },
    };
  }

  const spare = new Cells();
  const readFlat = (flat: Map<string, string>, place: Place): Outcome =>
    rows([...flat.keys()]).read(spare.fill([...flat.values()]), place);

  /** A JSON list repeats its field. Its items are joined, as they are in a record that is parsed whole. */
  function rowsWithLists(fields: string[]): RowReader {
    const lists = [...groupBy(fields.keys(), (cell) => fields[cell])];
    if (lists.length === fields.length) return rows(fields);
    const joined = (cells: Cells) =>
      lists.map(([field, items]) => [field, items.map((cell) => cells.text(cell)).join(', ')] as const);
    return { wants: () => true, read: (cells, place) => readFlat(new Map(joined(cells)), place) };
  }

  await layout.scan({
    tally,
    afterChunk,
    wantsFlags: true,
    rows: rowsWithLists,
    record: (record, place) => readFlat(flatten(record), place),
  });
  const { time, ...table } = builder.finish();
  clock.settle(time);
  const assumed = [...clock.assumed];
  if (relative) assumed.push(`${quoted(roles.time ?? '')} counts seconds from the start.`);
  if (untimed) assumed.push(`No time is known for ${counted(untimed, 'record')}: in the first, ${firstComplaint}.`);
  const telemetry = { ...table, roles, time: roles.time ? time : undefined, isRelative: relative, isSparse: !isTable };
  return { telemetry, tally, clock, assumed };
}
