import { InputError } from '../../model/errors';
import { LIMITS } from '../../model/limits';
import { findColumnByRole } from '../../model/telemetry';
import type { TrainingSettings } from '../../model/training';
import { formatList, formatNumber, quoteText } from '../../model/format';
import { maxBy, compareText } from '../../table/order';
import { distinct } from '../../table/sets';
import type { TelemetryTable } from './table';

export const UNLABELLED = 255;
/** Best first. */
const NORMAL_LABEL_PATTERNS = [
  /^(?:normal|benign|natural)\W*$/i,
  /^(?:normal|benign|legit|no\W?(?:attack|event)|non\W?malicious)/i,
  /^(?:0|none|false|no|ok|good|clean)$/i,
];

/** The normal class is number 0. */
export interface ClassLabels {
  classes: string[];
  y: Uint8Array;
  /** No label says "normal", so the commonest was taken for it. */
  isGuessed: boolean;
}

export type LabelOptions = Pick<TrainingSettings, 'normal' | 'binary'>;

/** A spreadsheet writes the class 1 as `1.0` or `1,00`. */
const toClassKey = (text: string): string => text.toLowerCase().replace(/^(-?\d+)[.,]0+$/, '$1');

export function readClassLabels(table: TelemetryTable, options: LabelOptions = {}): ClassLabels {
  const column = findColumnByRole(table, 'label');
  if (!column) throw new InputError('no column is known to hold the labels; say which one does');
  const { codes = new Int32Array(table.count), texts } = column;
  const keys = texts.map(toClassKey);
  const classKeys = distinct(keys);
  if (classKeys.length > LIMITS.classes)
    throw new InputError(
      `${quoteText(column.name)} has ${formatNumber(classKeys.length)} different labels, and the limit is ${LIMITS.classes}`,
    );
  if (classKeys.length < 2) throw new InputError(`${quoteText(column.name)} holds fewer than two different labels`);

  const counts = new Uint32Array(texts.length + 1);
  for (let row = 0; row < codes.length; row++) counts[codes[row]]++;
  const listSpellings = (key: string): number[] => [...keys.keys()].filter((code) => keys[code] === key);
  const findCommonestSpelling = (key: string): string =>
    texts[maxBy(listSpellings(key), (code) => counts[code + 1]) ?? 0];
  if (options.normal !== undefined && !classKeys.includes(toClassKey(options.normal)))
    throw new InputError(
      `no record is labelled ${quoteText(options.normal)}; the labels are ${formatList(texts.map(quoteText), 8)}`,
    );
  const namedNormal =
    options.normal === undefined
      ? NORMAL_LABEL_PATTERNS.flatMap((pattern) => classKeys.filter((key) => pattern.test(key))).at(0)
      : toClassKey(options.normal);
  const normal =
    namedNormal ?? maxBy(classKeys, (key) => listSpellings(key).reduce((sum, code) => sum + counts[code + 1], 0)) ?? '';

  const order = [normal, ...classKeys.filter((key) => key !== normal).sort(compareText)];
  const isMerged = options.binary === true && order.length > 2;
  const labelByCode = [UNLABELLED, ...keys.map((key) => (isMerged ? Number(key !== normal) : order.indexOf(key)))];
  return {
    classes: isMerged ? [findCommonestSpelling(normal), 'attack'] : order.map(findCommonestSpelling),
    y: new Uint8Array(codes.map((code) => labelByCode[code])),
    isGuessed: namedNormal === undefined,
  };
}
