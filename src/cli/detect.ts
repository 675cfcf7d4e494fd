import { parseArgs } from 'node:util';
import { detectInSources as run, findDetectorMethod } from '../engine/detection';
import { InputError } from '../model/errors';
import { formatList, formatNumber, quoteText } from '../model/format';
import { writeOutput } from './files';
import { parseTimeOptions } from './options';
import {
  assertColumnsExist,
  loadSourceFiles,
  withThreadPoolFor,
  TELEMETRY_OPTIONS,
  parseUseOptions,
} from './telemetry';

export async function detect(args: string[]): Promise<void> {
  const { values, positionals } = parseArgs({ args, options: TELEMETRY_OPTIONS, allowPositionals: true });
  if (positionals.length < 2) throw new InputError('detect needs a detector and a file; see greychain --help');
  const [model] = await loadSourceFiles(positionals.slice(0, 1), { holds: 'detector' });
  if (!model?.detector) throw new InputError(`${positionals[0]}: it holds no detector`);

  // The columns that had a role in training have it here too, but for the label, which is never read.
  const trained = Object.entries(model.detector.roles).flatMap(([role, column]) =>
    column ? `${column}=${role === 'label' ? 'ignore' : role}` : [],
  );
  const features = findDetectorMethod(model.detector)
    .listColumns(model.detector)
    .map(({ column, use }) => `${column}=${use}`);
  const uses = { ...parseUseOptions([...features, ...trained]), ...parseUseOptions(values.use) };
  const tables = await loadSourceFiles(
    positionals.slice(1),
    { ...parseTimeOptions(values), holds: 'telemetry', uses },
    [model],
  );
  assertColumnsExist(tables, parseUseOptions(values.use));
  const sources = [
    model,
    ...tables,
    ...(await loadSourceFiles(values.inventory, { holds: 'inventory' }, [model, ...tables])),
  ];
  const { counts, csv } = await withThreadPoolFor(tables.slice(0, 1), (pool) =>
    run(sources, model.file.name, tables[0].file.name, pool),
  );
  const found = counts.flatMap(({ label, count }) => (count ? `${formatNumber(count)} ${quoteText(label)}` : []));
  if (found.length) console.error(`Labelled ${formatList(found, 12)}.`);
  await writeOutput(csv(false), values.out);
}
