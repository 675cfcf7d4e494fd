import { InputError } from '../model/errors';
import { DATE_ORDERS, type SourceOptions } from '../model/source';
import { quoted } from '../model/words';

export const [one, many] = [{ type: 'string' }, { type: 'string', multiple: true }] as const;
export const TIME_OPTIONS = { zone: one, year: one, 'date-order': one };

export function oneOf<T extends string>(option: string, choices: readonly T[], value?: string): T | undefined {
  const choice = choices.find((other) => other === value?.toLowerCase());
  if (value !== undefined && !choice)
    throw new InputError(`${option} takes one of ${choices.join(', ')}, not ${quoted(value)}`);
  return choice;
}

export function within(option: string, low: number, high: number, value?: string): number | undefined {
  if (value === undefined) return undefined;
  if (Number(value) >= low && Number(value) <= high) return Number(value);
  throw new InputError(`${option} takes a number from ${low} to ${high}, not ${quoted(value)}`);
}

export const timingFrom = (
  values: Partial<Record<keyof typeof TIME_OPTIONS, string>>,
  usual: SourceOptions = {},
): SourceOptions => ({
  zone: values.zone ?? usual.zone,
  year: within('--year', 1980, 2099, values.year) ?? usual.year,
  dateOrder: oneOf('--date-order', DATE_ORDERS, values['date-order']) ?? usual.dateOrder,
});
