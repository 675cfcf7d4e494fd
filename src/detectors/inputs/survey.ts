// Proposes a use for each column, and keeps out of the features whatever would let a detector cheat.
import { computeCorrelation } from '../../learn/clusters';
import { undersample } from '../../learn/data';
import { createRandom, createIndexRange, sampleInOrder } from '../../learn/random';
import { parseIdentifier } from '../../model/address';
import { findFieldByName, toFieldKey } from '../../model/field-names';
import { LABEL_COLUMN_PATTERNS, TELEMETRY_ROLES, type TelemetryColumn, type ColumnUse } from '../../model/telemetry';
import { normaliseWords } from '../../model/format';
import { gather } from '../../table/columns';
import { toRawColumn } from './features';
import { UNLABELLED, type ClassLabels } from './labels';
import { measureLabelLeakage } from './label-leakage';
import type { TelemetryTable } from './table';

export interface ColumnSurvey {
  name: string;
  use: ColumnUse;
  /** Why the proposal leaves it out. */
  reason?: string;
  /** The share of its cells that are empty or, in a column of numbers, hold none. */
  missing: number;
  /** How well it alone tells attacks from normal records, if that is suspiciously well. */
  giveaway?: number;
}

export const CONSTANT_REASON = 'it is the same in every record';
export const RISING_REASON = 'it rises with time, like a clock or a counter';

const SAMPLE_ROWS = 20_000;
const SUSPICIOUS_LEAKAGE = 0.97;
const TOTAL_LEAKAGE = 0.999;
const MAX_LABEL_VALUES = 100;
/** A column of numbers may have a few texts, such as `#DIV/0!`. With more it is a category. */
const MAX_TEXTS_PER_NUMBER = 0.05;
/** Fewer records than these show neither ids nor leaks. */
const MIN_RECORDS = 30;

const ID_NAME =
  /^(?:(?:\w+ )*(?:u?u?id|guid|index|idx)|no|nr|row|record|seq|unnamed \d+|column 1|(?:frame|row|record|line) (?:number|no|num)|pk seq id)$/;
/** These ids name a kind of thing, not one record. */
const KIND_NAME =
  /\b(?:proto\w*|service|port|func\w*|fc|flags?|state|type|event|unit|slave|code|op\w*|command|method|can|mode)\b/;
const CLIENT_PORT = /^(?:s|src|scr|source|client|orig|l4src|tcpsrc|udpsrc)port$|^idorigp$/;
const TIME_NAME = /time|date|stamp|^(?:start|end|ts|first|last)/;
const LABEL_LIKE = /label|class|attack|categ|result|type$|threat|anomal|malic|target|truth/;
/** It marks where an anomaly begins and ends. */
const CHANGE_POINT = /^changepoints?$/;
const DATE = /\d{1,4}[-/.]\d\d?[-/.]\d{2,4}|\d:\d\d:\d\d/;

function selectColumnRows(column: TelemetryColumn, rows: Uint32Array): TelemetryColumn {
  return { ...column, numbers: gather(column.numbers, rows), codes: column.codes && gather(column.codes, rows) };
}

/** The rows by which all columns of a table are judged. */
interface SurveySample {
  rows: Uint32Array;
  /** The number of each of those rows, and its time if there is one. */
  clocks: ArrayLike<number>[];
  /** Other rows, in which rare classes are not lost. */
  labelled?: { rows: Uint32Array; y: Uint8Array; classes: number };
}

function drawSurveySample({ count, time }: TelemetryTable, labels?: ClassLabels): SurveySample {
  const random = createRandom(0);
  const rows = sampleInOrder(createIndexRange(count), SAMPLE_ROWS, random);
  const clocks = time ? [rows, gather(time, rows).map((at, _, all) => at || all[0] || 0)] : [rows];
  if (!labels) return { rows, clocks };
  const { y } = labels;
  const classes = labels.classes.length;
  const labelledRows = createIndexRange(count).filter((row) => y[row] !== UNLABELLED);
  const thinned = undersample(labelledRows, y, classes, SAMPLE_ROWS, random);
  return { rows, clocks, labelled: { rows: thinned, y: gather(y, thinned), classes } };
}

export function proposeColumnUses(table: TelemetryTable, labels?: ClassLabels): ColumnSurvey[] {
  const sample = drawSurveySample(table, labels);
  const names = table.columns.map(({ name }) => name);
  const chosenUses = new Map(
    Object.entries(table.uses ?? {}).map(([name, use]) => [findFieldByName(names, name), use]),
  );

  return table.columns.map((column): ColumnSurvey => {
    const { name } = column;
    const role = TELEMETRY_ROLES.find((other) => table.roles[other] === name);
    if (role !== 'time' && role !== 'date') return surveyColumn(column, sample, role, chosenUses.get(name));
    const untimed = sample.rows.filter((row) => Number.isNaN(table.time?.[row]));
    return { name, use: role, missing: untimed.length / (sample.rows.length || 1) };
  });
}

function surveyColumn(
  column: TelemetryColumn,
  { rows, clocks, labelled }: SurveySample,
  role?: ColumnUse,
  chosenUse?: ColumnUse,
): ColumnSurvey {
  const { name } = column;
  const sampled = selectColumnRows(column, rows);
  const numberCount = sampled.numbers.filter((value) => !Number.isNaN(value)).length;
  const textCount = sampled.codes?.filter(Boolean).length ?? 0;
  const type = column.isNominal || textCount > MAX_TEXTS_PER_NUMBER * numberCount ? 'category' : 'number';
  const missing = 1 - (numberCount + (type === 'category' ? textCount : 0)) / (rows.length || 1);
  if (role === 'label' || role === 'tag' || role === 'value' || role === 'payload') return { name, use: role, missing };

  const leakage =
    labelled && labelled.rows.length >= MIN_RECORDS
      ? measureLabelLeakage(toRawColumn(selectColumnRows(column, labelled.rows), type), labelled.y)
      : 0;
  const findings = { name, missing, giveaway: leakage >= SUSPICIOUS_LEAKAGE ? leakage : undefined };
  const givenUse = role ?? chosenUse;
  if (givenUse) return { ...findings, use: givenUse };

  const { values } = toRawColumn(sampled, type);
  const distinctCount = new Set(values).size;
  const varies = distinctCount > 1 || toRawColumn(column, type).values.some((value) => !Object.is(value, values[0]));
  if (!varies) return { ...findings, use: 'ignore', reason: CONSTANT_REASON };

  let reason =
    type === 'number'
      ? findReasonToIgnoreNumbers(name, values, distinctCount, clocks)
      : findReasonToIgnoreTexts(sampled, distinctCount);
  const couldHoldClasses = type === 'category' || distinctCount <= (labelled?.classes ?? 0);
  if (isAnotherLabel(name, leakage, distinctCount, couldHoldClasses)) reason ??= 'it is another label';
  return { ...findings, use: reason ? 'ignore' : type, reason };
}

/** The less a column's name suggests a label, the better it must tell attacks from normal records to be taken for one. */
function isAnotherLabel(name: string, leakage: number, distinctCount: number, couldHoldClasses: boolean): boolean {
  const key = toFieldKey(name);
  if (LABEL_COLUMN_PATTERNS.some((pattern) => pattern.test(key)) || CHANGE_POINT.test(key)) return true;
  if (LABEL_LIKE.test(key) && leakage >= SUSPICIOUS_LEAKAGE && distinctCount <= MAX_LABEL_VALUES) return true;
  return couldHoldClasses && !KIND_NAME.test(normaliseWords(name)) && leakage >= TOTAL_LEAKAGE;
}

function findReasonToIgnoreName(name: string): string | undefined {
  if (CLIENT_PORT.test(toFieldKey(name))) return 'a client’s port is picked at random, so it only names one connection';
  return ID_NAME.test(normaliseWords(name)) && !KIND_NAME.test(normaliseWords(name)) ? 'it is an id' : undefined;
}

function findReasonToIgnoreNumbers(
  name: string,
  values: Float32Array,
  distinctCount: number,
  clocks: ArrayLike<number>[],
): string | undefined {
  const present = values.filter((value) => !Number.isNaN(value));
  const isEpoch = (value: number): boolean =>
    [1, 1e3, 1e6, 1e9].some((unit) => value > 6e8 * unit && value < 4e9 * unit);
  if (TIME_NAME.test(toFieldKey(name)) && present.filter(isEpoch).length > 0.9 * present.length)
    return 'it holds times';
  const reasonByName = findReasonToIgnoreName(name);
  if (reasonByName || values.length < MIN_RECORDS || distinctCount < MIN_RECORDS / 2 || present.length < values.length)
    return reasonByName;
  return clocks.some((clock) => Math.abs(computeCorrelation(values, clock)) > 0.99) ? RISING_REASON : undefined;
}

function findReasonToIgnoreTexts(
  { name, codes = new Int32Array(), texts, overflows }: TelemetryColumn,
  distinctCount: number,
): string | undefined {
  const examples = [...new Set(codes)]
    .filter(Boolean)
    .slice(0, 200)
    .map((code) => texts[code - 1]);
  const areMostTexts = (test: (text: string) => boolean): boolean => examples.filter(test).length > examples.length / 2;
  if (
    areMostTexts((text) => parseIdentifier(text.split(/[\s,;]/)[0])?.kind === 'address') ||
    /addr|host(?:name)?$/.test(toFieldKey(name))
  )
    return 'it holds addresses';
  if (areMostTexts((text) => DATE.test(text))) return 'it holds times';
  const isUnique = overflows === true || (codes.length >= MIN_RECORDS && distinctCount > codes.length / 2);
  return findReasonToIgnoreName(name) ?? (isUnique ? 'most of its texts occur only once' : undefined);
}

export const describeLabelLeakage = (share: number): string =>
  `it alone tells attacks from normal records ${(100 * share).toFixed(1)}% of the time`;
