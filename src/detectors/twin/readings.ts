// A historian's export, wide or with a row for each reading, as each tag's readings in order of time.
import { max, quantile } from 'd3';
import { InputError } from '../../model/errors';
import { LIMITS } from '../../model/limits';
import { findFieldByName } from '../../model/field-names';
import { findColumnByRole, type ColumnUse } from '../../model/telemetry';
import { SECOND } from '../../model/time';
import { normaliseWords } from '../../model/format';
import { gather } from '../../table/columns';
import { RowGroups } from '../../table/groups';
import { CONSTANT_REASON, RISING_REASON, proposeColumnUses } from '../inputs/survey';
import { findTableColumn, sortRowsByTime, type TelemetryTable } from '../inputs/table';
import type { TwinTag } from './schema';

export interface TagReadings {
  times: Float64Array;
  values: Float32Array;
}

const SETPOINT = /\b(?:sp|set ?point|soll\w*|ref(?:erence)?|target)\b/;
const CONTROL = /^[qu]$|\b(?:x?mv|op|co|cmd|command|output|control|actuator|duty|power|valve)\b/;
const MARKS_ATTACKS = /attack|anomal|label|fault|change.?point/i;
const MAX_DISCRETE_VALUES = 12;
export const COARSEST_ROUNDING = 0.01;

/** With no time column, the rows are taken to be a second apart. */
export const listTimes = ({ time, count }: TelemetryTable): Float64Array =>
  time ?? new Float64Array(count).map((_, row) => row * SECOND);

const isLongFormat = ({ roles }: TelemetryTable): boolean => roles.tag !== undefined && roles.value !== undefined;

/** A measurement on a trend goes both up and down. A clock or a counter does not. */
function risesAndFalls(values: Float32Array = new Float32Array()): boolean {
  const countSteps = (sign: number): number =>
    values.filter((value, i) => Math.sign(value - values[i - 1]) === sign).length;
  return Math.min(countSteps(1), countSteps(-1)) > 0.01 * values.length;
}

/** The tags that a table offers to learn from. */
export function listTags(table: TelemetryTable): string[] {
  const offered = isLongFormat(table)
    ? (findColumnByRole(table, 'tag')?.texts ?? [])
    : proposeColumnUses(table).flatMap(({ name, use, reason, missing }) => {
        const isSteady =
          reason === CONSTANT_REASON &&
          missing < 1 &&
          !findTableColumn(table, name)?.codes &&
          !MARKS_ATTACKS.test(name);
        const isOnTrend = reason === RISING_REASON && risesAndFalls(findTableColumn(table, name)?.numbers);
        return ['number', 'control', 'setpoint'].includes(use) || isSteady || isOnTrend ? name : [];
      });
  const kept = offered.filter((name) => findUse(table, name) !== 'ignore');
  if (!kept.length) throw new InputError('it has no column of numbers to learn from');
  if (kept.length > LIMITS.tags)
    throw new InputError(
      `it has ${kept.length} tags, and a twin takes up to ${LIMITS.tags}; leave some out, or train one for each unit`,
    );
  return kept;
}

const findUse = ({ uses = {} }: TelemetryTable, name: string) => uses[findFieldByName(Object.keys(uses), name) ?? ''];

/** Finds a tag's readings among these rows. Gives nothing if the table does not have the tag. */
export function createTagReader(
  table: TelemetryTable,
  shouldKeep: (row: number) => boolean = () => true,
): (name: string) => TagReadings | undefined {
  const time = listTimes(table);
  const order = sortRowsByTime(table).filter((row) => !Number.isNaN(time[row]) && shouldKeep(row));
  const selectReadings = (rows: Uint32Array, numbers: Float32Array): TagReadings => {
    const present = rows.filter((row) => !Number.isNaN(numbers[row]));
    return { times: gather(time, present), values: gather(numbers, present) };
  };
  const tags = findColumnByRole(table, 'tag');
  const value = findColumnByRole(table, 'value');
  if (!tags?.codes || !value) {
    // Columns without holes share their times, which would otherwise take twice the room of the readings.
    const times = gather(time, order);
    return (name) => {
      const numbers = findTableColumn(table, name)?.numbers;
      return (
        numbers && (numbers.includes(NaN) ? selectReadings(order, numbers) : { times, values: gather(numbers, order) })
      );
    };
  }
  const groups = new RowGroups(gather(tags.codes, order), tags.texts.length + 1);
  return (name) => {
    const code = tags.texts.indexOf(findFieldByName(tags.texts, name) ?? '\0');
    return code < 0 ? undefined : selectReadings(gather(order, groups.getRows(code + 1)), value.numbers);
  };
}

/** The times between readings, of the first several thousand. */
export const listIntervals = ({ times }: TagReadings): number[] =>
  Array.from(times.subarray(1, 5000), (time, i) => time - times[i]).filter((gap) => gap > 0);

/** The coarsest power of ten that all values are a multiple of, or 0. */
export function findResolution({ values }: TagReadings): number {
  const sampled = values.subarray(0, 2000);
  const fits = (unit: number): boolean =>
    sampled.every((value) => Math.abs(value - Math.round(value / unit) * unit) <= 2e-7 * Math.abs(value));
  return [1, 0.1, 0.01, 0.001].find(fits) ?? 0;
}

/**
 * Exports are often cut to two decimals. A model that leaned on the digits after them would take such a file for an
 * attack, so it never sees them. A tag with small values keeps three digits.
 */
function chooseRounding({ values }: TagReadings): number {
  const largest = max(values, Math.abs) ?? 0;
  return largest && Math.min(COARSEST_ROUNDING, 10 ** (Math.floor(Math.log10(largest)) - 2));
}

/** By what the analyst chose, and else by its name. */
function chooseRole(name: string, use?: ColumnUse): TwinTag['role'] {
  if (use === 'setpoint' || use === 'control') return use;
  if (use === 'number') return 'measurement';
  const words = normaliseWords(name).replace(/\d+/g, ' ').trim();
  if (SETPOINT.test(words)) return 'setpoint';
  return CONTROL.test(words) ? 'control' : 'measurement';
}

export function describeTag(table: TelemetryTable, name: string, readings: TagReadings): TwinTag {
  const role = chooseRole(name, findUse(table, name));
  const isDiscrete = role === 'setpoint' || new Set(readings.values.subarray(0, 20_000)).size <= MAX_DISCRETE_VALUES;
  return {
    name,
    role,
    isDiscrete,
    resolution: Math.max(findResolution(readings), chooseRounding(readings)),
    interval: quantile(listIntervals(readings), 0.9) ?? 0,
  };
}
