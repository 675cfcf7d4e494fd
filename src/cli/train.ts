import { access, constants, readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { parseArgs } from 'node:util';
import { describeDetector, trainOnSources } from '../engine/detection';
import { InputError } from '../model/errors';
import {
  DETECTOR_KINDS,
  MAX_BUDGET_SECONDS,
  MIN_BUDGET_SECONDS,
  type DetectorKind,
  type TrainingSettings,
} from '../model/training';
import { rethrowAsInputError, writeOutput } from './files';
import { REPEATED_OPTION, STRING_OPTION, parseChoiceOption, parseTimeOptions, parseNumberOption } from './options';
import {
  assertColumnsExist,
  loadSourceFiles,
  withThreadPoolFor,
  TELEMETRY_OPTIONS,
  parseUseOptions,
} from './telemetry';

const OPTIONS = {
  ...TELEMETRY_OPTIONS,
  detector: STRING_OPTION,
  label: STRING_OPTION,
  normal: STRING_OPTION,
  budget: STRING_OPTION,
  seed: STRING_OPTION,
  threshold: STRING_OPTION,
  rules: STRING_OPTION,
  variant: STRING_OPTION,
  family: REPEATED_OPTION,
  binary: { type: 'boolean' },
} as const;

export async function train(args: string[]): Promise<void> {
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  if (!positionals.length) throw new InputError('train needs at least one file; see greychain --help');
  const kind =
    parseChoiceOption('--detector', Object.keys(DETECTOR_KINDS) as DetectorKind[], values.detector) ?? 'automl';
  const settings: TrainingSettings = {
    kind,
    normal: values.normal,
    binary: values.binary,
    budget:
      parseNumberOption('--budget', MIN_BUDGET_SECONDS, MAX_BUDGET_SECONDS, values.budget) ??
      DETECTOR_KINDS[kind].budget,
    seed: parseNumberOption('--seed', 0, 2 ** 32 - 1, values.seed) ?? 1,
    threshold: values.threshold === 'mean' ? 'mean' : parseNumberOption('--threshold', 0, 1, values.threshold),
    variant: parseChoiceOption<string>('--variant', DETECTOR_KINDS[kind].variants, values.variant),
    families: values.family,
    rules: values.rules === undefined ? undefined : await readTwinRules(values.rules),
  };
  // Found out now, not after minutes of training.
  if (values.out) await access(dirname(values.out), constants.W_OK).catch(rethrowAsInputError(values.out));

  const uses = {
    ...parseUseOptions(values.use),
    ...(values.label !== undefined && { [values.label]: 'label' as const }),
  };
  const tables = await loadSourceFiles(positionals, { ...parseTimeOptions(values), holds: 'telemetry', uses });
  assertColumnsExist(tables, uses);
  const sources = [...tables, ...(await loadSourceFiles(values.inventory, { holds: 'inventory' }, tables))];
  let lastMessage = '';
  const watch = ({ doing }: { doing: string }): void => {
    if (doing !== lastMessage)
      console.error(`${(performance.now() / 1000).toFixed(0).padStart(4)} s  ${(lastMessage = doing)}`);
  };
  const names = tables.map(({ file }) => file.name);
  const { detector, file } = await withThreadPoolFor(tables, (pool) =>
    trainOnSources(sources, names, settings, { pool, watch, start: performance.timeOrigin }),
  );
  console.error([...detector.training.notes, ...describeDetector(detector)].join('\n'));
  await writeOutput([await file.text()], values.out);
}

/** A line for each: `name: rule`. */
async function readTwinRules(path: string): Promise<TrainingSettings['rules']> {
  const lines = new TextDecoder().decode(await readFile(path).catch(rethrowAsInputError(path))).split(/\r?\n/);
  return lines.flatMap((line, i) => {
    if (/^\s*(?:#|$)/.test(line)) return [];
    const [, name, text] = /^([^:]+):(.+)$/.exec(line) ?? [];
    if (!name) throw new InputError(`${path}: line ${i + 1} is not “name: rule”`);
    return { name: name.trim(), text: text.trim() };
  });
}
