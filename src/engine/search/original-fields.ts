// Tests on the fields of alerts as their files have them. Few of those are kept as columns, so the files are read again.
import type { FoldedAlerts } from '../../analysis/fold';
import { flattenRecord } from '../../import/fields';
import { RecordTally, IMPORTED } from '../../import/layouts/layout';
import type { AlertTable } from '../../model/alerts';
import { InputError } from '../../model/errors';
import { toFieldKey } from '../../model/field-names';
import type { Checkpoint } from '../../model/task';
import { getOrCreate } from '../../table/groups';
import type { Source } from '../sources';
import { createFieldTest } from './values';

/** A test of records that have certain fields. */
export interface RecordTest {
  /** The positions of the fields that it reads. */
  columns: number[];
  passes(getText: (column: number) => string): boolean;
}

/** Tests one parsed record. */
export function testRecord(fields: Map<string, string>, createTest: (names: string[]) => RecordTest): boolean {
  const values = [...fields.values()];
  return createTest([...fields.keys()]).passes((column) => values[column]);
}

/** Gives 1 for each alert of a file whose record passes. Of a table, only the cells that the test reads become strings. */
export async function markRecords(
  { layout, file }: Source,
  table: AlertTable,
  createTest: (names: string[]) => RecordTest,
  onProgress: (done: number) => Promise<void> | void,
): Promise<Uint8Array> {
  const { offset } = table.columns;
  const marks = new Uint8Array(table.count);
  let row = 0;
  function mark(recordOffset: number): void {
    while (row < table.count && offset[row] < recordOffset) row++;
    if (offset[row] === recordOffset) marks[row] = 1;
  }
  await layout?.scan({
    tally: new RecordTally(),
    afterChunk: (bytes) => onProgress(bytes / file.blob.size),
    rows(names) {
      const test = createTest(names);
      return {
        wants: (column) => test.columns.includes(column),
        read(cells, place) {
          if (test.passes((column) => cells.text(column))) mark(place.offset);
          return IMPORTED;
        },
      };
    },
    record(record, place) {
      if (testRecord(flattenRecord(record), createTest)) mark(place.offset);
      return IMPORTED;
    },
  });
  return marks;
}

/** Marks the alerts whose original field has a value. `raw` stands for any field. */
export async function markAlertsWithField(
  { folded, sources }: { folded: FoldedAlerts; sources: readonly Source[] },
  field: string,
  value: string,
  checkpoint: Checkpoint,
): Promise<Uint8Array> {
  const matches = createFieldTest(value);
  const wanted = new Map<string, boolean>();
  const isWanted = (name: string): boolean =>
    field === 'raw' || getOrCreate(wanted, name, () => toFieldKey(name) === toFieldKey(field));
  function createTest(names: string[]): RecordTest {
    const columns = [...names.keys()].filter((column) => isWanted(names[column]));
    return { columns, passes: (getText) => columns.some((column) => matches(getText(column))) };
  }

  const marks = new Uint8Array(folded.burstByAlert.length);
  for (const { name, table, firstAlert } of folded.files) {
    const source = sources.find(({ file }) => file.name === name);
    const onProgress = (done: number) => checkpoint({ doing: `Searching ${name}`, done });
    if (source) marks.set(await markRecords(source, table, createTest, onProgress), firstAlert);
  }
  if (field !== 'raw' && ![...wanted.values()].includes(true))
    throw new InputError(`No file has a field called ${field}.`);
  return marks;
}
