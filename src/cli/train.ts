import { access, constants, readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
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
import {
  createChoiceOption,
  createNumberOption,
  createRepeatedOption,
  parseChoice,
  parseNumber,
  pickTimeOptions,
} from './options';
import { assertSeparateOutputs } from './outputs';
import {
  assertColumnsExist,
  loadSourceFiles,
  withThreadPoolFor,
  createTelemetryCommand,
  parseUseOptions,
} from './telemetry';

const KINDS = Object.keys(DETECTOR_KINDS) as DetectorKind[];
const VARIANTS_HELP = KINDS.filter((kind) => DETECTOR_KINDS[kind].variants.length)
  .map((kind) => `for ${kind}: ${DETECTOR_KINDS[kind].variants.join(', ')}`)
  .join('; ');

export const trainCommand = createTelemetryCommand('train')
  .description('train a detector on telemetry')
  .usage('[options] <file...>')
  .argument('[file...]')
  .addOption(createChoiceOption('--detector <kind>', 'the kind of detector', KINDS).default('automl' as const))
  .option('--label <column>', 'the column with the labels (default: by its name)')
  .option('--normal <label>', 'the label of normal records (default: by its name)')
  .option('--binary', 'learn only whether a record is an attack')
  .addOption(
    createNumberOption(
      '--budget <seconds>',
      'how long it may take, reading included (default 120; 300 for networks)',
      MIN_BUDGET_SECONDS,
      MAX_BUDGET_SECONDS,
    ),
  )
  .addOption(createNumberOption('--seed <n>', 'the seed of its random choices', 0, 2 ** 32 - 1).default(1))
  .option('--threshold <share|mean>', 'the Shapley importance that a feature needs (default 0.002)', (value) =>
    value === 'mean' ? value : parseNumber('--threshold', 0, 1, value),
  )
  .addOption(createRepeatedOption('--family <name>', 'limits automl to a family, such as forest or svm'))
  .option('--variant <name>', VARIANTS_HELP)
  .option('--rules <file>', 'a twin’s expected anomalies, a line each: “name: rule”');

trainCommand.action(async (paths, options) => {
  if (!paths.length) throw new InputError('train needs at least one file; see greychain --help');
  await assertSeparateOutputs({ '--out': options.out }, [paths, options.rules]);
  const { budget, variants } = DETECTOR_KINDS[options.detector];
  const settings: TrainingSettings = {
    kind: options.detector,
    normal: options.normal,
    binary: options.binary,
    budget: options.budget ?? budget,
    seed: options.seed,
    threshold: options.threshold,
    variant: options.variant === undefined ? undefined : parseChoice<string>('--variant', variants, options.variant),
    families: options.family,
    rules: options.rules === undefined ? undefined : await readTwinRules(options.rules),
  };
  // Found out now, not after minutes of training.
  if (options.out) await access(dirname(options.out), constants.W_OK).catch(rethrowAsInputError(options.out));

  const uses = {
    ...parseUseOptions(options.use),
    ...(options.label !== undefined && { [options.label]: 'label' as const }),
  };
  const tables = await loadSourceFiles(paths, { ...pickTimeOptions(options), holds: 'telemetry', uses });
  assertColumnsExist(tables, uses);
  const sources = [...tables, ...(await loadSourceFiles(options.inventory, { holds: 'inventory' }, tables))];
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
  await writeOutput([await file.text()], options.out);
});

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
