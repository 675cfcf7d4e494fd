import { flattenRecord } from '../../import/fields';
import { RecordTally, IMPORTED } from '../../import/layouts/layout';
import { InputError } from '../../model/errors';
import { toFieldKey } from '../../model/field-names';
import type { Checkpoint } from '../../model/task';
import { lowerBound } from '../../table/columns';
import { getOrCreate } from '../../table/groups';
import type { CaseSnapshot } from '../case-snapshot';
import { createFieldTest } from './values';

/** Marks the alerts whose original field has a value; `raw` stands for any field. It reads the files again. */
export async function markAlertsWithField(
  snapshot: CaseSnapshot,
  field: string,
  value: string,
  checkpoint: Checkpoint,
): Promise<Uint8Array> {
  const test = createFieldTest(value);
  const wanted = new Map<string, boolean>();
  const isWanted = (name: string): boolean =>
    field === 'raw' || getOrCreate(wanted, name, () => toFieldKey(name) === toFieldKey(field));
  const matches = new Uint8Array(snapshot.folded.burstByAlert.length);

  for (const { name, table, firstAlert } of snapshot.folded.files) {
    const source = snapshot.sources.find(({ file }) => file.name === name);
    if (!source?.layout) continue;
    const { offset } = table.columns;
    const mark = (at: number): void => {
      const row = lowerBound(offset.length, (other) => offset[other], at);
      if (offset[row] === at) matches[firstAlert + row] = 1;
    };
    await source.layout.scan({
      tally: new RecordTally(),
      afterChunk: (bytes) => checkpoint({ doing: `Searching ${name}`, done: bytes / source.file.blob.size }),
      rows(fields) {
        const columns = [...fields.keys()].filter((cell) => isWanted(fields[cell]));
        return {
          wants: (cell) => columns.includes(cell),
          read(cells, place) {
            if (columns.some((cell) => test(cells.text(cell)))) mark(place.offset);
            return IMPORTED;
          },
        };
      },
      record(record, place) {
        if ([...flattenRecord(record)].some(([column, text]) => isWanted(column) && test(text))) mark(place.offset);
        return IMPORTED;
      },
    });
  }
  if (field !== 'raw' && ![...wanted.values()].includes(true))
    throw new InputError(`No file has a field called ${field}.`);
  return matches;
}
