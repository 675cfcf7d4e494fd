// Proposes a use for each column, and keeps out of the features whatever would let a detector cheat.
import { correlation } from '../../learn/clusters';
import { thinned } from '../../learn/data';
import { randomFrom, sequence, some } from '../../learn/random';
import { parseIdentifier } from '../../model/address';
import { fieldCalled, keyOf } from '../../model/names';
import { LABEL_NAMES, TELEMETRY_ROLES, type TelemetryColumn, type Use } from '../../model/telemetry';
import { plainWords } from '../../model/words';
import { gather } from '../../table/columns';
import { asCategories } from './features';
import { UNLABELLED, type Labels } from './labels';
import { giveaway } from './leaks';
import type { Table } from './table';

export interface ColumnSurvey {
  name: string;
  use: Use;
  /** Why the proposal leaves it out. */
  reason?: string;
  /** The share of its cells that are empty or, in a column of numbers, hold none. */
  missing: number;
  /** How well it alone tells attacks from normal records, if that is suspiciously well. */
  giveaway?: number;
}

export const CONSTANT = 'it is the same in every record';
export const RISING = 'it rises with time, like a clock or a counter';

const SAMPLE = 20_000;
const [SUSPICIOUS, FLAWLESS] = [0.97, 0.999];
/** Fewer records than these show neither ids nor leaks. */
const FEWEST = 30;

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

function sampleOf(column: TelemetryColumn, rows: Uint32Array): TelemetryColumn {
  return { ...column, numbers: gather(column.numbers, rows), codes: column.codes && gather(column.codes, rows) };
}

export function survey(table: Table, labels?: Labels): ColumnSurvey[] {
  const random = randomFrom(0);
  const rows = some(sequence(table.count), SAMPLE, random);
  const clocks = [rows, ...(table.time ? [gather(table.time, rows).map((at, _, all) => at || all[0] || 0)] : [])];
  const labelled = labels && sequence(table.count).filter((row) => labels.y[row] !== UNLABELLED);
  const mixed = labelled && thinned(labelled, labels.y, labels.classes.length, SAMPLE, random);
  const names = table.columns.map(({ name }) => name);
  const chosen = new Map(Object.entries(table.uses ?? {}).map(([name, use]) => [fieldCalled(names, name), use]));

  return table.columns.map((column): ColumnSurvey => {
    const { name } = column;
    const role = TELEMETRY_ROLES.find((other) => table.roles[other] === name);
    if (role === 'time' || role === 'date')
      return {
        name,
        use: role,
        missing: rows.filter((row) => Number.isNaN(table.time?.[row])).length / (rows.length || 1),
      };
    const sample = sampleOf(column, rows);
    const numbers = sample.numbers.filter((value) => !Number.isNaN(value)).length;
    const texts = sample.codes?.filter(Boolean).length ?? 0;
    const type = column.isNominal || texts > 0.05 * numbers ? 'category' : 'number';
    const missing = 1 - (numbers + (type === 'category' ? texts : 0)) / (rows.length || 1);
    if (role === 'label' || role === 'tag' || role === 'value' || role === 'payload')
      return { name, use: role, missing };

    const raw = (of: TelemetryColumn) => (type === 'number' ? { values: of.numbers } : asCategories(of));
    const { values } = raw(sample);
    const kinds = new Set(values).size;
    const told = mixed && mixed.length >= FEWEST ? giveaway(raw(sampleOf(column, mixed)), gather(labels.y, mixed)) : 0;
    const findings = { name, missing, giveaway: told >= SUSPICIOUS ? told : undefined };
    const given = role ?? chosen.get(name);
    if (given) return { ...findings, use: given };

    const isCode =
      type === 'category'
        ? !KIND_NAME.test(plainWords(name))
        : kinds <= (labels?.classes.length ?? 0) && !KIND_NAME.test(plainWords(name));
    const isSibling =
      LABEL_NAMES.some((pattern) => pattern.test(keyOf(name))) ||
      CHANGE_POINT.test(keyOf(name)) ||
      (LABEL_LIKE.test(keyOf(name)) && told >= SUSPICIOUS && kinds <= 100) ||
      (isCode && told >= FLAWLESS);
    const varies = kinds > 1 || raw(column).values.some((value) => !Object.is(value, values[0]));
    const reason = !varies
      ? CONSTANT
      : ((type === 'number' ? againstNumbers(name, values, kinds, clocks) : againstTexts(sample, kinds)) ??
        (isSibling ? 'it is another label' : undefined));
    return { ...findings, use: reason ? 'ignore' : type, reason };
  });
}

function againstName(name: string): string | undefined {
  if (CLIENT_PORT.test(keyOf(name))) return 'a client’s port is picked at random, so it only names one connection';
  return ID_NAME.test(plainWords(name)) && !KIND_NAME.test(plainWords(name)) ? 'it is an id' : undefined;
}

function againstNumbers(
  name: string,
  values: Float32Array,
  kinds: number,
  clocks: ArrayLike<number>[],
): string | undefined {
  const present = values.filter((value) => !Number.isNaN(value));
  const isEpoch = (value: number): boolean =>
    [1, 1e3, 1e6, 1e9].some((unit) => value > 6e8 * unit && value < 4e9 * unit);
  if (TIME_NAME.test(keyOf(name)) && present.filter(isEpoch).length > 0.9 * present.length) return 'it holds times';
  const named = againstName(name);
  if (named || values.length < FEWEST || kinds < FEWEST / 2 || present.length < values.length) return named;
  return clocks.some((clock) => Math.abs(correlation(values, clock)) > 0.99) ? RISING : undefined;
}

function againstTexts(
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
    /addr|host(?:name)?$/.test(keyOf(name))
  )
    return 'it holds addresses';
  if (mostAre((text) => DATE.test(text))) return 'it holds times';
  const isUnique = overflows === true || (codes.length >= FEWEST && kinds > codes.length / 2);
  return againstName(name) ?? (isUnique ? 'most of its texts occur only once' : undefined);
}

export const giveawayNote = (share: number): string =>
  `it alone tells attacks from normal records ${(100 * share).toFixed(1)}% of the time`;
