import { InputError } from '../../model/errors';
import { LIMITS } from '../../model/limits';
import { columnIn } from '../../model/telemetry';
import type { TrainingSettings } from '../../model/training';
import { listed, numeral, quoted } from '../../model/words';
import { best, compareText } from '../../table/order';
import { distinct } from '../../table/sets';
import type { Table } from './table';

export const UNLABELLED = 255;
/** Best first. */
const NORMAL = [
  /^(?:normal|benign|natural)\W*$/i,
  /^(?:normal|benign|legit|no\W?(?:attack|event)|non\W?malicious)/i,
  /^(?:0|none|false|no|ok|good|clean)$/i,
];

/** The normal class is number 0. */
export interface Labels {
  classes: string[];
  y: Uint8Array;
  /** No label says "normal", so the commonest was taken for it. */
  isGuessed: boolean;
}

export type LabelChoice = Pick<TrainingSettings, 'normal' | 'binary'>;

/** A spreadsheet writes the class 1 as `1.0` or `1,00`. */
const classKey = (text: string): string => text.toLowerCase().replace(/^(-?\d+)[.,]0+$/, '$1');

export function labelsOf(table: Table, choice: LabelChoice = {}): Labels {
  const column = columnIn(table, 'label');
  if (!column) throw new InputError('no column is known to hold the labels; say which one does');
  const { codes = new Int32Array(table.count), texts } = column;
  const keys = texts.map(classKey);
  const kinds = distinct(keys);
  if (kinds.length > LIMITS.classes)
    throw new InputError(
      `${quoted(column.name)} has ${numeral(kinds.length)} different labels, and the limit is ${LIMITS.classes}`,
    );
  if (kinds.length < 2) throw new InputError(`${quoted(column.name)} holds fewer than two different labels`);

  const counts = new Uint32Array(texts.length + 1);
  for (let row = 0; row < codes.length; row++) counts[codes[row]]++;
  const spellingsOf = (key: string): number[] => [...keys.keys()].filter((code) => keys[code] === key);
  const spelled = (key: string): string => texts[best(spellingsOf(key), (code) => counts[code + 1]) ?? 0];
  if (choice.normal !== undefined && !kinds.includes(classKey(choice.normal)))
    throw new InputError(
      `no record is labelled ${quoted(choice.normal)}; the labels are ${listed(texts.map(quoted), 8)}`,
    );
  const named =
    choice.normal === undefined
      ? NORMAL.flatMap((pattern) => kinds.filter((key) => pattern.test(key))).at(0)
      : classKey(choice.normal);
  const normal = named ?? best(kinds, (key) => spellingsOf(key).reduce((sum, code) => sum + counts[code + 1], 0)) ?? '';

  const order = [normal, ...kinds.filter((key) => key !== normal).sort(compareText)];
  const isMerged = choice.binary === true && order.length > 2;
  const labelOf = [UNLABELLED, ...keys.map((key) => (isMerged ? Number(key !== normal) : order.indexOf(key)))];
  return {
    classes: isMerged ? [spelled(normal), 'attack'] : order.map(spelled),
    y: new Uint8Array(codes.map((code) => labelOf[code])),
    isGuessed: named === undefined,
  };
}
