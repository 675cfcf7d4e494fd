// What the values of a column look like. Roles are judged by this as well as by names.
import { isMac, isPlaceholder, parseIdentifier, parseNetwork } from '../model/address';
import { toFieldKey, unwrapFieldName } from '../model/field-names';
import { normaliseWords } from '../model/format';
import { memoize, memoizeByText } from '../table/groups';
import { distinct } from '../table/sets';
import { cleanText } from '../model/clean-text';
import { splitListCell } from './fields';
import { parseTimeText } from './time/parse';

/** Enough different values to tell what a column holds. */
const TESTED_VALUES = 24;
const TESTED_LENGTH = 500;
/** Several roles ask the same about a value, and the files of one site share most of theirs. */
const REMEMBERED_VALUES = 5000;

const listValues = memoize(({ cells }: ColumnProfile) => distinct(cells.filter(Boolean)));

/** One field of some flattened records. */
export class ColumnProfile {
  readonly key: string;
  /** Its name in lower-case words. */
  readonly words: string;
  /** One for each record; empty if it has no value there. */
  readonly cells: string[];
  readonly filled: number;
  /** The first of its different values. */
  private readonly tested: string[] = [];

  constructor(
    readonly field: string,
    records: Map<string, string>[],
  ) {
    this.key = toFieldKey(field);
    this.words = normaliseWords(unwrapFieldName(field).slice(-TESTED_LENGTH));
    this.cells = records
      .map((record) => cleanText(record.get(field)?.slice(0, TESTED_LENGTH) ?? ''))
      .map((cell) => (isPlaceholder(cell) ? '' : cell));
    this.filled = this.cells.filter(Boolean).length;
    for (const cell of this.cells)
      if (cell && this.tested.length < TESTED_VALUES && !this.tested.includes(cell)) this.tested.push(cell);
  }

  /** Its different values. */
  get values(): string[] {
    return listValues(this);
  }

  /** The share of its different values that pass. Many roles ask the same of a column, so each test runs once. */
  readonly share = memoize(
    (test: (value: string) => boolean) => this.tested.filter(test).length / (this.tested.length || 1),
  );

  mostly(test: (value: string) => boolean): boolean {
    return this.share(test) > 0.5;
  }

  /** A record or two are too few to tell. */
  get isConstant(): boolean {
    return this.filled > 2 && this.tested.length === 1;
  }

  /** It has a value in some record where none of the others has. */
  fillsGapsIn(others: ColumnProfile[]): boolean {
    return this.cells.some((cell, row) => cell && others.every((other) => !other.cells[row]));
  }

  /** Both have a value in some record, and not the same. */
  differsFrom(other: ColumnProfile): boolean {
    return this.cells.some((cell, row) => cell && other.cells[row] && cell !== other.cells[row]);
  }
}

export const profileColumns = (fields: string[], records: Map<string, string>[]): ColumnProfile[] =>
  fields.map((field) => new ColumnProfile(field, records));

/** A pattern for `ColumnProfile.words`, in which a space may be left out: `src ip` is also `srcip`. */
export const compileColumnPattern = (source: string): RegExp =>
  new RegExp(source.replace(/\n\s*/g, '').replaceAll(' ', ' ?'));

export const isNumeric = (value: string): boolean => /^[-+]?(?:\d+[.,]?\d*|\.\d+)(?:e[-+]?\d+)?$/i.test(value);
export const isWholeNumber = (value: string): boolean => /^\d+(?:\.0)?$/.test(value);

/** A whole number above 0, however its thousands are grouped. */
export function parseCount(text: string): number | undefined {
  const count = Number(
    text
      .normalize('NFKC')
      .replace(/^\d{1,3}(?:[ ,.'’]\d{3})+$/, (grouped) => grouped.replace(/\D/g, ''))
      .replace(',', '.'),
  );
  return Number.isInteger(count) && count > 0 ? count : undefined;
}

export const isInstant = memoizeByText((value) => parseTimeText(value) !== undefined, REMEMBERED_VALUES);
export const isTimeOfDay = (value: string): boolean => /^\d\d?:\d\d(?![\da-f:]{5})|^\d\d?\.\d\d\.\d\d$/i.test(value);
/** A hash or a UUID. */
export const isHashOrUuid = (value: string): boolean => /^\{?(?=.*\d)[\da-f-]{24,}\}?$/i.test(value);
export const isProgram = (value: string): boolean => /^\S+\.(?:exe|dll|ps1|bat|js|vbs)$/i.test(value);
export const isPhrase = (value: string): boolean => /\p{L}{2}[ _]\p{L}{2}|\p{L}{3} \S/u.test(value);

/** The first address that a cell lists. */
export function findFirstAddress(value: string): string | undefined {
  if (!/\d\.\d|[:-]\w\w[:-]|:\w*:|\.\w{4}\./.test(value)) return undefined;
  const [first = ''] = splitListCell(value.slice(0, 200));
  const found = parseIdentifier(parseNetwork(first)?.address ?? first);
  return found?.kind === 'address' ? found.text : undefined;
}

export const isAddress = (value: string): boolean => findFirstAddress(value) !== undefined;
export const isIpAddress = (value: string): boolean => !isMac(findFirstAddress(value) ?? '00:00:00:00:00:00');

/** It could name a device: one word, and no number, time or path. */
export const isHostName = (value: string): boolean =>
  /^(?:[\w.-]+\\)?[\p{L}\p{N}][\p{L}\p{N}_.$-]*$/u.test(value) &&
  /\p{L}/u.test(value) &&
  !isHashOrUuid(value) &&
  !isInstant(value);

const VERSION_OR_MASK = compileColumnPattern('version|\\bver\\b|firmware|\\bbuild|release|revision|mask\\b|\\boid\\b');

/** `23.4.2.14` is an address or a version, and only the column's name tells. */
export const holdsAddresses = (column: ColumnProfile): boolean =>
  !VERSION_OR_MASK.test(column.words) && column.mostly(isAddress);

export const holdsIpAddresses = (column: ColumnProfile): boolean =>
  holdsAddresses(column) && column.mostly(isIpAddress);

/** Addresses that stand beside those of an alert's ends or of a device, and are not theirs. */
export const THIRD_PARTY_FIELD =
  compileColumnPattern(`\\bnat|translat|xlate|external|\\bext\\b|public|forward|xff|proxy|gateway|\\bdns
  |dhcp|sensor|observer|collector|scanner|manager|appliance|relay|router|related|report(?:er|ing)|connected from|^dvc`);
