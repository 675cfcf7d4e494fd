import { parseArgs } from 'node:util';
import { detect as run, findMethod } from '../engine/detection';
import { InputError } from '../model/errors';
import { listed, numeral, quoted } from '../model/words';
import { writeOut } from './files';
import { timingFrom } from './options';
import { insistOnColumns, load, onThreads, TELEMETRY_OPTIONS, usesFrom } from './telemetry';

export async function detect(args: string[]): Promise<void> {
  const { values, positionals } = parseArgs({ args, options: TELEMETRY_OPTIONS, allowPositionals: true });
  if (positionals.length < 2) throw new InputError('detect needs a detector and a file; see greychain --help');
  const [model] = await load(positionals.slice(0, 1), { holds: 'detector' });
  if (!model?.detector) throw new InputError(`${positionals[0]}: it holds no detector`);

  // The columns that had a role in training have it here too, but for the label, which is never read.
  const trained = Object.entries(model.detector.roles).flatMap(([role, column]) =>
    column ? `${column}=${role === 'label' ? 'ignore' : role}` : [],
  );
  const features = findMethod(model.detector)
    .listColumns(model.detector)
    .map(({ column, use }) => `${column}=${use}`);
  const uses = { ...usesFrom([...features, ...trained]), ...usesFrom(values.use) };
  const tables = await load(positionals.slice(1), { ...timingFrom(values), holds: 'telemetry', uses }, [model]);
  insistOnColumns(tables, usesFrom(values.use));
  const sources = [model, ...tables, ...(await load(values.inventory, { holds: 'inventory' }, [model, ...tables]))];
  const { counts, csv } = await onThreads(tables.slice(0, 1), (pool) =>
    run(sources, model.file.name, tables[0].file.name, pool),
  );
  const found = counts.flatMap(({ label, count }) => (count ? `${numeral(count)} ${quoted(label)}` : []));
  if (found.length) console.error(`Labelled ${listed(found, 12)}.`);
  await writeOut(csv(false), values.out);
}
