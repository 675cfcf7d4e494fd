import { isPlaceholder } from '../model/address';
import { cleanText } from '../model/clean-text';
import { toMatrixLevel, LEVELS, type SuppliedCell, type Level } from '../model/matrix';
import { toFieldKey } from '../model/field-names';
import { normaliseWords, quoteText } from '../model/format';
import { isKnownColumn } from './layouts/header';
import { IMPORTED, type FileLayout, type RecordReader } from './layouts/layout';

const LEVEL_WORDS: [RegExp, Level][] = [
  [/^(?:l|low)$/i, 'Low'],
  [/^(?:m|med|medium|moderate)$/i, 'Medium'],
  [/^(?:h|high)$/i, 'High'],
];

/** With room for marks around the word. */
const MAX_LEVEL_LENGTH = 16;
const THREAT_COLUMN = /^(?:threat|attack|signature)s?$/;
const REMARK_COLUMN = /^(?:remark|note|comment|description)s?$/;

/** A level, or a grade from 0 to 1. */
function parseLevelOrGrade(text: string): Level | number | undefined {
  const digits = text.normalize('NFKC').replace(',', '.');
  const grade = /^\d?\.?\d+(?:e[+-]?\d+)?$/i.test(digits) ? Number(digits) : NaN;
  if (grade <= 1) return grade;
  const words = text.length <= MAX_LEVEL_LENGTH ? normaliseWords(text) : '';
  return LEVEL_WORDS.find(([word]) => word.test(words))?.[1];
}

const listFilledCells = (sample: FileLayout['sample'], field: string): string[] =>
  sample.map((row) => row.get(field) ?? '').filter((cell) => !isPlaceholder(cell));

function splitMatrixColumns({ fields, sample }: FileLayout): { labelColumn: string; columns: string[] } {
  /** It has such a name, and holds text but no level. */
  function isTextCalled(name: RegExp, field: string): boolean {
    const cells = name.test(toFieldKey(field)) ? listFilledCells(sample, field) : [];
    return cells.length > 0 && cells.every((cell) => parseLevelOrGrade(cell) === undefined);
  }
  const labelColumn = fields.find((field) => isTextCalled(THREAT_COLUMN, field)) ?? fields[0];
  return {
    labelColumn,
    columns: fields.filter((field) => field !== labelColumn && !isTextCalled(REMARK_COLUMN, field)),
  };
}

/** A matrix like the paper's Table 2: a column of threats, and a column of levels for each device. */
export function isMatrix(layout: FileLayout): boolean {
  const { id, sample, unnamed } = layout;
  const devices = splitMatrixColumns(layout).columns;
  // `name,criticality` is full of levels too.
  if (id !== 'csv' || unnamed || devices.filter(isKnownColumn).length > devices.length / 2) return false;
  const cells = devices.flatMap((device) => listFilledCells(sample, device));
  return cells.filter((cell) => parseLevelOrGrade(cell) !== undefined).length > 0.7 * cells.length;
}

export async function readMatrix(
  layout: FileLayout,
  reader: Pick<RecordReader, 'tally' | 'afterChunk'>,
): Promise<SuppliedCell[]> {
  const { labelColumn, columns } = splitMatrixColumns(layout);
  const transposed = /^(?:devices?|assets?|hosts?)$/.test(toFieldKey(labelColumn));
  const cellValues: { threat: string; device: string; value: Level | number }[] = [];
  await layout.scan({
    ...reader,
    record(record) {
      const label = cleanText(String(record[labelColumn]));
      const filled = columns.filter((column) => !isPlaceholder(String(record[column])));
      const unreadable = filled.find((column) => parseLevelOrGrade(String(record[column])) === undefined);
      if (!label) return 'its first cell is empty';
      if (unreadable)
        return `${quoteText(String(record[unreadable]))} under ${quoteText(unreadable)} is not High, Medium, Low or a grade from 0 to 1`;
      for (const column of filled) {
        const [threat, device] = transposed ? [cleanText(column), label] : [label, cleanText(column)];
        cellValues.push({ threat, device, value: parseLevelOrGrade(String(record[column])) ?? 0 });
      }
      return IMPORTED;
    },
  });

  // Numbers get their level as computed cells do: against the mean of their row.
  const rows = new Map<string, { sum: number; count: number }>();
  for (const { threat, value } of cellValues) {
    const { sum, count } = rows.get(threat) ?? { sum: 0, count: 0 };
    if (typeof value === 'number') rows.set(threat, { sum: sum + value, count: count + 1 });
  }
  return cellValues.map(({ threat, device, value }) => {
    if (typeof value !== 'number') return { threat, device, level: value };
    const { sum, count } = rows.get(threat) ?? { sum: 0, count: 0 };
    return { threat, device, level: LEVELS[toMatrixLevel(sum ? (value * count) / sum : 0)], grade: value };
  });
}
