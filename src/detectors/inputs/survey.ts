// Proposes a use for each column, and keeps out of the features whatever would let a detector cheat.
import { computeCorrelation } from '../../learn/clusters';
import { undersample } from '../../learn/data';
import { createRandom, createIndexRange, sampleInOrder } from '../../learn/random';
import { parseIdentifier } from '../../model/address';
import { findFieldByName, toFieldKey } from '../../model/field-names';
import { LABEL_COLUMN_PATTERNS, TELEMETRY_ROLES, type TelemetryColumn, type ColumnUse } from '../../model/telemetry';
import { normaliseWords } from '../../model/format';
import { gather } from '../../table/columns';
import { toCategoryColumn } from './features';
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

export function proposeColumnUses(table: TelemetryTable, labels?: ClassLabels): ColumnSurvey[] {
  const random = createRandom(0);
  const rows = sampleInOrder(createIndexRange(table.count), SAMPLE_ROWS, random);
  const clocks = [rows, ...(table.time ? [gather(table.time, rows).map((at, _, all) => at || all[0] || 0)] : [])];
  const labelled = labels && createIndexRange(table.count).filter((row) => labels.y[row] !== UNLABELLED);
  const mixed = labelled && undersample(labelled, labels.y, labels.classes.length, SAMPLE_ROWS, random);
  const names = table.columns.map(({ name }) => name);
  const chosen = new Map(Object.entries(table.uses ?? {}).map(([name, use]) => [findFieldByName(names, name), use]));

  return table.columns.map((column): ColumnSurvey => {
    const { name } = column;
    const role = TELEMETRY_ROLES.find((other) => table.roles[other] === name);
    if (role === 'time' || role === 'date')
      return {
        name,
        use: role,
        missing: rows.filter((row) => Number.isNaN(table.time?.[row])).length / (rows.length || 1),
      };
    const sample = selectColumnRows(column, rows);
    const numbers = sample.numbers.filter((value) => !Number.isNaN(value)).length;
    const texts = sample.codes?.filter(Boolean).length ?? 0;
    const type = column.isNominal || texts > 0.05 * numbers ? 'category' : 'number';
    const missing = 1 - (numbers + (type === 'category' ? texts : 0)) / (rows.length || 1);
    if (role === 'label' || role === 'tag' || role === 'value' || role === 'payload')
      return { name, use: role, missing };

    const toRaw = (of: TelemetryColumn) => (type === 'number' ? { values: of.numbers } : toCategoryColumn(of));
    const { values } = toRaw(sample);
    const kinds = new Set(values).size;
    const leakage =
      mixed && mixed.length >= MIN_RECORDS
        ? measureLabelLeakage(toRaw(selectColumnRows(column, mixed)), gather(labels.y, mixed))
        : 0;
    const findings = { name, missing, giveaway: leakage >= SUSPICIOUS_LEAKAGE ? leakage : undefined };
    const given = role ?? chosen.get(name);
    if (given) return { ...findings, use: given };

    const isCode =
      type === 'category'
        ? !KIND_NAME.test(normaliseWords(name))
        : kinds <= (labels?.classes.length ?? 0) && !KIND_NAME.test(normaliseWords(name));
    const isSibling =
      LABEL_COLUMN_PATTERNS.some((pattern) => pattern.test(toFieldKey(name))) ||
      CHANGE_POINT.test(toFieldKey(name)) ||
      (LABEL_LIKE.test(toFieldKey(name)) && leakage >= SUSPICIOUS_LEAKAGE && kinds <= 100) ||
      (isCode && leakage >= TOTAL_LEAKAGE);
    const varies = kinds > 1 || toRaw(column).values.some((value) => !Object.is(value, values[0]));
    const reason = !varies
      ? CONSTANT_REASON
      : ((type === 'number'
          ? findReasonToIgnoreNumbers(name, values, kinds, clocks)
          : findReasonToIgnoreTexts(sample, kinds)) ?? (isSibling ? 'it is another label' : undefined));
    return { ...findings, use: reason ? 'ignore' : type, reason };
  });
}

function findReasonToIgnoreName(name: string): string | undefined {
  if (CLIENT_PORT.test(toFieldKey(name))) return 'a client’s port is picked at random, so it only names one connection';
  return ID_NAME.test(normaliseWords(name)) && !KIND_NAME.test(normaliseWords(name)) ? 'it is an id' : undefined;
}

function findReasonToIgnoreNumbers(
  name: string,
  values: Float32Array,
  kinds: number,
  clocks: ArrayLike<number>[],
): string | undefined {
  const present = values.filter((value) => !Number.isNaN(value));
  const isEpoch = (value: number): boolean =>
    [1, 1e3, 1e6, 1e9].some((unit) => value > 6e8 * unit && value < 4e9 * unit);
  if (TIME_NAME.test(toFieldKey(name)) && present.filter(isEpoch).length > 0.9 * present.length)
    return 'it holds times';
  const named = findReasonToIgnoreName(name);
  if (named || values.length < MIN_RECORDS || kinds < MIN_RECORDS / 2 || present.length < values.length) return named;
  return clocks.some((clock) => Math.abs(computeCorrelation(values, clock)) > 0.99) ? RISING_REASON : undefined;
}

function findReasonToIgnoreTexts(
  { name, codes = new Int32Array(), texts, overflows }: TelemetryColumn,
  kinds: number,
): string | undefined {
  const some = [...new Set(codes)]
    .filter(Boolean)
    .slice(0, 200)
    .map((code) => texts[code - 1]);
  const mostAre = (test: (text: string) => boolean): boolean => some.filter(test).length > some.length / 2;
  if (
    mostAre((text) => parseIdentifier(text.split(/[\s,;]/)[0])?.kind === 'address') ||
    /addr|host(?:name)?$/.test(toFieldKey(name))
  )
    return 'it holds addresses';
  if (mostAre((text) => DATE.test(text))) return 'it holds times';
  const isUnique = overflows === true || (codes.length >= MIN_RECORDS && kinds > codes.length / 2);
  return findReasonToIgnoreName(name) ?? (isUnique ? 'most of its texts occur only once' : undefined);
}

export const describeLabelLeakage = (share: number): string =>
  `it alone tells attacks from normal records ${(100 * share).toFixed(1)}% of the time`;
