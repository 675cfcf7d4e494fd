import { detectInSources, findDetectorMethod } from '../engine/detection';
import { InputError } from '../model/errors';
import { formatList, formatNumber, quoteText } from '../model/format';
import { writeOutput } from './files';
import { pickTimeOptions } from './options';
import { assertSeparateOutputs } from './outputs';
import {
  assertColumnsExist,
  loadSourceFiles,
  withThreadPoolFor,
  createTelemetryCommand,
  parseUseOptions,
} from './telemetry';

export const detectCommand = createTelemetryCommand('detect')
  .description('label each record of a file with a trained detector; further files are joined to it')
  .usage('[options] <model> <file...>')
  .argument('[file...]');

detectCommand.action(async (paths, options) => {
  if (paths.length < 2) throw new InputError('detect needs a detector and a file; see greychain --help');
  await assertSeparateOutputs({ '--out': options.out }, [paths, options.inventory]);
  const [model] = await loadSourceFiles(paths.slice(0, 1), { holds: 'detector' });
  if (!model?.detector) throw new InputError(`${paths[0]}: it holds no detector`);

  // The columns that had a role in training have it here too, but for the label, which is never read.
  const trained = Object.entries(model.detector.roles).flatMap(([role, column]) =>
    column ? `${column}=${role === 'label' ? 'ignore' : role}` : [],
  );
  const features = findDetectorMethod(model.detector)
    .listColumns(model.detector)
    .map(({ column, use }) => `${column}=${use}`);
  const uses = { ...parseUseOptions([...features, ...trained]), ...parseUseOptions(options.use) };
  const tables = await loadSourceFiles(paths.slice(1), { ...pickTimeOptions(options), holds: 'telemetry', uses }, [
    model,
  ]);
  assertColumnsExist(tables, parseUseOptions(options.use));
  const sources = [
    model,
    ...tables,
    ...(await loadSourceFiles(options.inventory, { holds: 'inventory' }, [model, ...tables])),
  ];
  const { counts, csv } = await withThreadPoolFor(tables.slice(0, 1), (pool) =>
    detectInSources(sources, model.file.name, tables[0].file.name, pool),
  );
  const found = counts.flatMap(({ label, count }) => (count ? `${formatNumber(count)} ${quoteText(label)}` : []));
  if (found.length) console.error(`Labelled ${formatList(found, 12)}.`);
  await writeOutput(csv(false), options.out);
});
