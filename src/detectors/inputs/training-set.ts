// Labelled telemetry made ready for any detector to learn from: features, labels and splits.
import { countByClass } from '../../learn/data';
import type { RawColumn } from '../../learn/encode';
import { createIndexRange } from '../../learn/random';
import { splitByClass, groupIdenticalRows } from '../../learn/split';
import { InputError } from '../../model/errors';
import type { Checkpoint } from '../../model/task';
import { formatCount, quoteText } from '../../model/format';
import { FeatureReader, type DetectorFeature } from './features';
import { readClassLabels, UNLABELLED, type ClassLabels, type LabelOptions } from './labels';
import { proposeFeatures } from './propose-features';
import { describeLabelLeakage, proposeColumnUses, type ColumnSurvey } from './survey';
import { haveSimilarColumns, concatTables, sortRowsByTime, type DetectorInputs, type TelemetryTable } from './table';

export interface TrainingSet {
  inputs: DetectorInputs;
  features: DetectorFeature[];
  columns: RawColumn[];
  classes: string[];
  y: Uint8Array;
  /** Each list of rows is in order of time. `heldOut` are kept from the search, and the folds share out the others. */
  labelled: Uint32Array;
  development: Uint32Array;
  heldOut: Uint32Array;
  folds: Uint32Array[];
  /** What the analyst should know, as sentences. */
  notes: string[];
}

const HELD_OUT_SHARE = 0.2;
const FOLDS = 3;
const MIN_RECORDS = 20;
const MIN_CLASS_RECORDS = 10;

/** The first labelled table and those like it are one table. The rest are joined to it. */
export function combineTables(tables: TelemetryTable[], aliases?: DetectorInputs['aliases']): DetectorInputs {
  const main = tables.find(({ roles }) => roles.label) ?? tables[0];
  const others = tables.filter((table) => !haveSimilarColumns(main, table));
  const table = concatTables([main, ...tables.filter((other) => other !== main && !others.includes(other))]);
  const untimed = others.length ? [table, ...others].find(({ time }) => !time) : undefined;
  if (untimed)
    throw new InputError(
      `tables with different columns are joined on device and time, and ${untimed.name} has no time`,
    );
  return { table, others, aliases };
}

export async function buildTrainingSet(
  inputs: DetectorInputs,
  labelOptions: LabelOptions,
  checkpoint: Checkpoint,
  needsUnbrokenTime = false,
): Promise<TrainingSet> {
  const { table } = inputs;
  const labels = readClassLabels(table, labelOptions);
  const { classes, y } = labels;
  const labelled = sortRowsByTime(table).filter((row) => y[row] !== UNLABELLED);
  if (labelled.length < MIN_RECORDS)
    throw new InputError(
      `it has ${formatCount(labelled.length, 'labelled record')}, and a detector needs at least ${MIN_RECORDS}`,
    );

  await checkpoint({ doing: 'Checking the columns' });
  const surveyed = proposeColumnUses(table, labels);
  const reader = new FeatureReader(inputs);
  const features: DetectorFeature[] = [];
  const columns: RawColumn[] = [];
  for (const feature of proposeFeatures(inputs, surveyed)) {
    await checkpoint({ doing: 'Deriving features', done: 0 });
    const column = reader.read(feature);
    if (!column.values.some((value) => !Object.is(value, column.values[0]))) continue;
    features.push(feature);
    columns.push(column);
  }
  if (!features.length)
    throw new InputError(
      `no column is left to learn from. ${describeExcludedColumns(surveyed).join(' ')}`.replace(/\.\s*$/, ''),
    );

  await checkpoint({ doing: 'Splitting the records' });
  // Rows of one group stay in one part. Without times those are repeated rows, unless the order must be kept.
  let groups = createIndexRange(table.count);
  if (table.time) groups = groupByInstant(table.time, labelled);
  else if (!needsUnbrokenTime) groups = groupIdenticalRows(columns, table.count);
  const shares = [...new Array<number>(FOLDS).fill((1 - HELD_OUT_SHARE) / FOLDS), HELD_OUT_SHARE];
  const parts = splitByClass(
    labelled,
    needsUnbrokenTime ? new Uint8Array(y.length) : y,
    classes.length,
    groups,
    shares,
  );
  if (parts.some(({ length }) => !length))
    throw new InputError(
      `too few of its records differ${table.time ? ' in time' : ''} to test a detector on some that it has not seen`,
    );
  const [heldOut] = parts.splice(FOLDS);

  return {
    inputs,
    features,
    columns,
    classes,
    y,
    labelled,
    development: excludeRows(labelled, heldOut, table.count),
    heldOut,
    folds: parts,
    notes: [...describeLabels(labels), ...describeExcludedColumns(surveyed)],
  };
}

function describeLabels({ classes, y, isGuessed }: ClassLabels): string[] {
  const counts = countByClass(y, UNLABELLED + 1);
  const notes: string[] = [];
  if (isGuessed) notes.push(`No label says “normal”, so the commonest, ${quoteText(classes[0])}, is taken for it.`);
  if (counts[UNLABELLED])
    notes.push(`Nothing is learned from ${formatCount(counts[UNLABELLED], 'record')} with no label.`);
  classes.forEach((name, label) => {
    if (counts[label] < MIN_CLASS_RECORDS)
      notes.push(
        `${quoteText(name)} has only ${formatCount(counts[label], 'record')}, too few to learn or test it well.`,
      );
  });
  return notes;
}

export function excludeRows(rows: Uint32Array, others: Uint32Array, count: number): Uint32Array {
  const isOther = new Uint8Array(count);
  for (const row of others) isOther[row] = 1;
  return rows.filter((row) => !isOther[row]);
}

/** Records of one instant are one group. */
function groupByInstant(time: Float64Array, order: Uint32Array): Uint32Array {
  const groups = new Uint32Array(time.length);
  order.forEach((row, i) => {
    const previous = order[i - 1];
    groups[row] = i > 0 && time[row] === time[previous] ? groups[previous] : row;
  });
  return groups;
}

const describeExcludedColumns = (surveyed: ColumnSurvey[]): string[] =>
  surveyed.flatMap(({ name, use, reason, giveaway }) => {
    const isFeature = use === 'number' || use === 'category';
    if (giveaway === undefined) return reason ? `${quoteText(name)} is left out: ${reason}.` : [];
    const outcome = isFeature
      ? 'It is used; leave it out if new records will not show it.'
      : `It is left out${reason ? `: ${reason}` : ''}.`;
    return `${quoteText(name)} gives the label away: ${describeLabelLeakage(giveaway)}. ${outcome}`;
  });
