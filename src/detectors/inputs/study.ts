// Labelled telemetry made ready for any detector to learn from: features, labels and splits.
import { countsOf } from '../../learn/data';
import type { RawColumn } from '../../learn/encode';
import { sequence } from '../../learn/random';
import { cut, sameRows } from '../../learn/split';
import { InputError } from '../../model/errors';
import type { Checkpoint } from '../../model/task';
import { counted, quoted } from '../../model/words';
import { gather } from '../../table/columns';
import { FeatureReader, type Feature } from './features';
import { labelsOf, UNLABELLED, type LabelChoice } from './labels';
import { featuresFor } from './proposal';
import { giveawayNote, survey, type ColumnSurvey } from './survey';
import { areAlike, stacked, timeOrder, type Inputs, type Table } from './table';

export interface Study {
  inputs: Inputs;
  features: Feature[];
  columns: RawColumn[];
  classes: string[];
  y: Uint8Array;
  /** Each list of rows is in order of time. `held` are kept from the search, and the folds share out the others. */
  labelled: Uint32Array;
  development: Uint32Array;
  held: Uint32Array;
  folds: Uint32Array[];
  /** What the analyst should know, as sentences. */
  notes: string[];
}

const [HELD_SHARE, FOLDS] = [0.2, 3];
const FEWEST_RECORDS = 20;

/** The first labelled table and those like it are one table. The rest are joined to it. */
export function arranged(tables: Table[], aliases?: Inputs['aliases']): Inputs {
  const lead = tables.find(({ roles }) => roles.label) ?? tables[0];
  const others = tables.filter((table) => !areAlike(lead, table));
  const table = stacked([lead, ...tables.filter((other) => other !== lead && !others.includes(other))]);
  const untimed = others.length ? [table, ...others].find(({ time }) => !time) : undefined;
  if (untimed)
    throw new InputError(
      `tables with different columns are joined on device and time, and ${untimed.name} has no time`,
    );
  return { table, others, aliases };
}

export async function studyOf(
  inputs: Inputs,
  choice: LabelChoice,
  checkpoint: Checkpoint,
  splitsWhole = false,
): Promise<Study> {
  const { table } = inputs;
  const labels = labelsOf(table, choice);
  const { classes, y } = labels;
  const labelled = timeOrder(table).filter((row) => y[row] !== UNLABELLED);
  if (labelled.length < FEWEST_RECORDS)
    throw new InputError(
      `it has ${counted(labelled.length, 'labelled record')}, and a detector needs at least ${FEWEST_RECORDS}`,
    );

  await checkpoint({ doing: 'Checking the columns' });
  const surveyed = survey(table, labels);
  const reader = new FeatureReader(inputs);
  const [features, columns]: [Feature[], RawColumn[]] = [[], []];
  for (const feature of featuresFor(inputs, surveyed)) {
    await checkpoint({ doing: 'Deriving features', done: 0 });
    const column = reader.read(feature);
    if (!column.values.some((value) => !Object.is(value, column.values[0]))) continue;
    features.push(feature);
    columns.push(column);
  }
  if (!features.length)
    throw new InputError(`no column is left to learn from. ${notesOn(surveyed).join(' ')}`.replace(/\.\s*$/, ''));

  await checkpoint({ doing: 'Splitting the records' });
  const groups = table.time
    ? instantsOf(table.time, labelled)
    : splitsWhole
      ? sequence(table.count)
      : sameRows(columns, table.count);
  const shares = [...new Array<number>(FOLDS).fill((1 - HELD_SHARE) / FOLDS), HELD_SHARE];
  const parts = cut(labelled, splitsWhole ? new Uint8Array(y.length) : y, classes.length, groups, shares);
  if (parts.some(({ length }) => !length))
    throw new InputError(
      `too few of its records differ${table.time ? ' in time' : ''} to test a detector on some that it has not seen`,
    );
  const [held] = parts.splice(FOLDS);

  const counts = countsOf(gather(y, labelled), classes.length);
  const unlabelled = table.count - labelled.length;
  const notes = [
    ...(labels.isGuessed ? [`No label says “normal”, so the commonest, ${quoted(classes[0])}, is taken for it.`] : []),
    ...(unlabelled ? [`Nothing is learned from ${counted(unlabelled, 'record')} with no label.`] : []),
    ...classes.flatMap((name, label) =>
      counts[label] < 10
        ? `${quoted(name)} has only ${counted(counts[label], 'record')}, too few to learn or test it well.`
        : [],
    ),
    ...notesOn(surveyed),
  ];
  return {
    inputs,
    features,
    columns,
    classes,
    y,
    labelled,
    development: without(labelled, held, table.count),
    held,
    folds: parts,
    notes,
  };
}

export function without(rows: Uint32Array, others: Uint32Array, count: number): Uint32Array {
  const isOther = new Uint8Array(count);
  for (const row of others) isOther[row] = 1;
  return rows.filter((row) => !isOther[row]);
}

/** Records of one instant are one group. */
function instantsOf(time: Float64Array, order: Uint32Array): Uint32Array {
  const groups = new Uint32Array(time.length);
  order.forEach((row, i) => (groups[row] = i && time[row] === time[order[i - 1]] ? groups[order[i - 1]] : row));
  return groups;
}

const notesOn = (surveyed: ColumnSurvey[]): string[] =>
  surveyed.flatMap(({ name, use, reason, giveaway }) => {
    const isFeature = use === 'number' || use === 'category';
    if (giveaway === undefined) return reason ? `${quoted(name)} is left out: ${reason}.` : [];
    const fate = isFeature
      ? 'It is used; leave it out if new records will not show it.'
      : `It is left out${reason ? `: ${reason}` : ''}.`;
    return `${quoted(name)} gives the label away: ${giveawayNote(giveaway)}. ${fate}`;
  });
