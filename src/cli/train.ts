import { access, constants, readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { parseArgs } from 'node:util';
import { describeDetector, trainOn } from '../engine/detection';
import { InputError } from '../model/errors';
import {
  DETECTOR_KINDS,
  LONGEST_BUDGET,
  SHORTEST_BUDGET,
  type DetectorKind,
  type TrainingSettings,
} from '../model/training';
import { asInputError, writeOut } from './files';
import { many, one, oneOf, timingFrom, within } from './options';
import { insistOnColumns, load, onThreads, TELEMETRY_OPTIONS, usesFrom } from './telemetry';

const OPTIONS = {
  ...TELEMETRY_OPTIONS,
  detector: one,
  label: one,
  normal: one,
  budget: one,
  seed: one,
  threshold: one,
  rules: one,
  variant: one,
  family: many,
  binary: { type: 'boolean' },
} as const;

export async function train(args: string[]): Promise<void> {
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  if (!positionals.length) throw new InputError('train needs at least one file; see greychain --help');
  const kind = oneOf('--detector', Object.keys(DETECTOR_KINDS) as DetectorKind[], values.detector) ?? 'automl';
  const settings: TrainingSettings = {
    kind,
    normal: values.normal,
    binary: values.binary,
    budget: within('--budget', SHORTEST_BUDGET, LONGEST_BUDGET, values.budget) ?? DETECTOR_KINDS[kind].budget,
    seed: within('--seed', 0, 2 ** 32 - 1, values.seed) ?? 1,
    threshold: values.threshold === 'mean' ? 'mean' : within('--threshold', 0, 1, values.threshold),
    variant: oneOf<string>('--variant', DETECTOR_KINDS[kind].variants, values.variant),
    families: values.family,
    rules: values.rules === undefined ? undefined : await rulesAt(values.rules),
  };
  // Found out now, not after minutes of training.
  if (values.out) await access(dirname(values.out), constants.W_OK).catch(asInputError(values.out));

  const uses = { ...usesFrom(values.use), ...(values.label !== undefined && { [values.label]: 'label' as const }) };
  const tables = await load(positionals, { ...timingFrom(values), holds: 'telemetry', uses });
  insistOnColumns(tables, uses);
  const sources = [...tables, ...(await load(values.inventory, { holds: 'inventory' }, tables))];
  let told = '';
  const watch = ({ doing }: { doing: string }): void => {
    if (doing !== told) console.error(`${(performance.now() / 1000).toFixed(0).padStart(4)} s  ${(told = doing)}`);
  };
  const names = tables.map(({ file }) => file.name);
  const { detector, file } = await onThreads(tables, (pool) =>
    trainOn(sources, names, settings, { pool, watch, start: performance.timeOrigin }),
  );
  console.error([...detector.training.notes, ...describeDetector(detector)].join('\n'));
  await writeOut([await file.text()], values.out);
}

/** A line for each: `name: rule`. */
async function rulesAt(path: string): Promise<TrainingSettings['rules']> {
  const lines = new TextDecoder().decode(await readFile(path).catch(asInputError(path))).split(/\r?\n/);
  return lines.flatMap((line, i) => {
    if (/^\s*(?:#|$)/.test(line)) return [];
    const [, name, text] = /^([^:]+):(.+)$/.exec(line) ?? [];
    if (!name) throw new InputError(`${path}: line ${i + 1} is not “name: rule”`);
    return { name: name.trim(), text: text.trim() };
  });
}
