// The options that several commands share, and the parsers of their values.
import { Command, Option, type CommandUnknownOpts } from '@commander-js/extra-typings';
import { InputError } from '../model/errors';
import { DATE_ORDERS, type SourceOptions } from '../model/source';
import { quoteText } from '../model/format';

export type TimeOptions = Pick<SourceOptions, 'zone' | 'year' | 'dateOrder'>;

/** A command that reads files and writes a result. */
export const createFileCommand = (name: string) =>
  new Command(name)
    .option('--out <file>', 'write there instead of to standard output')
    .option('--zone <iana>', 'the zone of times that name none (default UTC)')
    .addOption(
      createNumberOption(
        '--year <yyyy>',
        'the year of times that name none (default: from the file’s date)',
        1980,
        2099,
      ),
    )
    .addOption(createChoiceOption('--date-order <order>', 'how to read 03/04/2026', DATE_ORDERS));

export const pickTimeOptions = ({ zone, year, dateOrder }: TimeOptions, defaults: TimeOptions = {}): TimeOptions => ({
  zone: zone ?? defaults.zone,
  year: year ?? defaults.year,
  dateOrder: dateOrder ?? defaults.dateOrder,
});

export function createRepeatedOption<Usage extends string>(usage: Usage, description: string) {
  return new Option(usage, `${description}; may be repeated`).argParser<string[]>((value, earlier = []) => [
    ...earlier,
    value,
  ]);
}

export function createChoiceOption<Usage extends string, T extends string>(
  usage: Usage,
  description: string,
  choices: readonly T[],
) {
  const option = new Option(usage, `${description}: ${choices.join(', ')}`);
  return option.argParser((value) => parseChoice(option.long, choices, value));
}

export function createNumberOption<Usage extends string>(usage: Usage, description: string, low: number, high: number) {
  const option = new Option(usage, description);
  return option.argParser((value) => parseNumber(option.long, low, high, value));
}

export function parseChoice<T extends string>(flag: string | undefined, choices: readonly T[], value: string): T {
  const choice = choices.find((other) => other === value.toLowerCase());
  if (choice) return choice;
  if (!choices.length) throw new InputError(`${flag} does not go with the other options`);
  throw new InputError(`${flag} takes one of ${choices.join(', ')}, not ${quoteText(value)}`);
}

export function parseNumber(flag: string | undefined, low: number, high: number, value: string): number {
  if (Number(value) >= low && Number(value) <= high) return Number(value);
  throw new InputError(`${flag} takes a number from ${low} to ${high}, not ${quoteText(value)}`);
}

/** Commander would read `--out --redact` as a file named “--redact”, and the report would not be redacted. */
export function refuseOptionsAsValues(command: CommandUnknownOpts, args: string[]): void {
  for (const option of command.options.filter(({ required }) => required)) {
    command.on(`option:${option.name()}`, (value: string) => {
      if (value.startsWith('--') && !args.includes(`${option.long}=${value}`))
        throw new InputError(`${option.long} needs a value, but ${value} follows it`);
    });
  }
}
