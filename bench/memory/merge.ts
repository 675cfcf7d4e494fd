// Merging two copies of a case, in each of which an analyst has judged the inbox, beside opening one of them.
import { existsSync, openAsBlob, writeFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { basename, join } from 'node:path';
import { CLI } from '../../e2e/server';
import { Case } from '../../src/engine/case';
import { QUERIES } from '../../src/engine/queries';
import { writeCaseFile } from '../../src/engine/saving/case-files';
import { noCheckpoint } from '../../src/model/task';
import type { Verdict } from '../../src/model/triage';
import { tools } from '../../src/testing/engine';
import { BENCH_FOLDER, ensureAlertFile, ensureInventoryFile } from '../inputs';
import { computeMedian, formatSeconds, runRounds, timeNodeCommand } from '../measure';

const ROUNDS = Number(process.env.ROUNDS ?? 3);
const VERDICTS_PER_COPY = 20;
/** The copies disagree on every item, so that each verdict is a conflict. */
const COPIES: Verdict[] = ['false-positive', 'authorised'];

async function ensureCopies(rows: number): Promise<string[]> {
  const paths = COPIES.map((verdict) => join(BENCH_FOLDER, `merge-${rows}-${verdict}.greychain`));
  if (paths.every((path) => existsSync(path))) return paths;
  const base = await Case.open(tools);
  const files = [await ensureAlertFile({ rows, format: 'csv', mix: 'site' }), await ensureInventoryFile()];
  await base.add(
    await Promise.all(files.map(async (path) => ({ name: basename(path), blob: await openAsBlob(path), modified: 0 }))),
  );
  const { chains, lone } = QUERIES.inbox(base.snapshot, { show: 'open', by: '', limit: VERDICTS_PER_COPY });
  const original = base.snapshot;
  for (const [i, verdict] of COPIES.entries()) {
    base.snapshot = original;
    for (const { id } of [...chains, ...lone].slice(0, VERDICTS_PER_COPY))
      await base.recordCommand(
        { type: 'verdict', verdict, subjects: { items: [id] } },
        { by: verdict, note: '', at: i },
      );
    writeFileSync(paths[i], Buffer.from(await (await writeCaseFile(base.snapshot, 0, noCheckpoint)).arrayBuffer()));
  }
  return paths;
}

async function timeMerge(rows: number): Promise<string> {
  const copies = await ensureCopies(rows);
  const analyze = (files: string[]): number =>
    timeNodeCommand([CLI, 'analyze', ...files, '--format', 'stix', '--out', devNull]);
  const runs = await runRounds(ROUNDS, () => ({ both: analyze(copies), one: analyze(copies.slice(0, 1)) }));
  const both = computeMedian(runs.map((run) => run.both));
  return `${formatSeconds(both)} against ${formatSeconds(computeMedian(runs.map((run) => run.one)))} for one copy`;
}

export const mergeBenchmarks = {
  'merging, 10k, command line': () => timeMerge(10_000),
  'merging, 1M, command line': () => timeMerge(1_000_000),
};
