import { InputError } from '../model/errors';
import { DATE_ORDERS, type SourceOptions } from '../model/source';
import { quoteText } from '../model/format';

export const [STRING_OPTION, REPEATED_OPTION] = [{ type: 'string' }, { type: 'string', multiple: true }] as const;
export const TIME_OPTIONS = { zone: STRING_OPTION, year: STRING_OPTION, 'date-order': STRING_OPTION };

export function parseChoiceOption<T extends string>(
  option: string,
  choices: readonly T[],
  value?: string,
): T | undefined {
  const choice = choices.find((other) => other === value?.toLowerCase());
  if (value !== undefined && !choice)
    throw new InputError(`${option} takes one of ${choices.join(', ')}, not ${quoteText(value)}`);
  return choice;
}

export function parseNumberOption(option: string, low: number, high: number, value?: string): number | undefined {
  if (value === undefined) return undefined;
  if (Number(value) >= low && Number(value) <= high) return Number(value);
  throw new InputError(`${option} takes a number from ${low} to ${high}, not ${quoteText(value)}`);
}

export const parseTimeOptions = (
  values: Partial<Record<keyof typeof TIME_OPTIONS, string>>,
  defaults: SourceOptions = {},
): SourceOptions => ({
  zone: values.zone ?? defaults.zone,
  year: parseNumberOption('--year', 1980, 2099, values.year) ?? defaults.year,
  dateOrder: parseChoiceOption('--date-order', DATE_ORDERS, values['date-order']) ?? defaults.dateOrder,
});
