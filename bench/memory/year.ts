// A year of synthetic alerts from 2,000 devices, through `--memory` a month at a time, and what that adds to a load.
import { copyFileSync, existsSync, renameSync, rmSync, statSync } from 'node:fs';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { CLI } from '../../e2e/server';
import { DAY } from '../../src/model/time';
import { generateEndlessAlerts, BENCH_FOLDER, ensureInventoryFile, writeOnce } from '../inputs';
import { withBrowserPage, timeLoad, computeMedian, runRounds, formatSeconds, timeNodeCommand } from '../measure';

/** The second fills the memory to its limits. */
const ALERTS_A_DAY = [5_000, 30_000];
const MONTH = 28;
const MONTHS = 13;
const START = Date.UTC(2026, 0, 1);
const ROUNDS = Number(process.env.ROUNDS ?? 5);

const analyze = (...args: string[]): number => timeNodeCommand([CLI, 'analyze', ...args, '--out', devNull]);

async function prepareYear(daily: number): Promise<{ memory: string; files: string[] }> {
  const inventory = await ensureInventoryFile();
  const memory = join(BENCH_FOLDER, `year-${daily}-memory.json`);
  const nextDay = `year-${daily}-next-day.jsonl`;
  if (!existsSync(memory)) {
    let count = 0;
    const alerts = generateEndlessAlerts(() => START + Math.floor((count++ * DAY) / daily));
    function* takeDays(days: number): Generator<string> {
      for (let left = days; left > 0; left--)
        yield Array.from({ length: daily }, () => `${alerts.next().value}\n`).join('');
    }
    for (let month = 0; month < MONTHS; month++) {
      rmSync(join(BENCH_FOLDER, 'year-month.jsonl'), { force: true });
      analyze(
        await writeOnce('year-month.jsonl', takeDays(MONTH)),
        inventory,
        '--memory',
        `${memory}.part`,
        '--format',
        'stix',
      );
    }
    await writeOnce(nextDay, takeDays(1));
    renameSync(`${memory}.part`, memory);
  }
  return { memory, files: [join(BENCH_FOLDER, nextDay), inventory] };
}

async function compare(daily: number, load: (files: string[]) => Promise<number> | number): Promise<string> {
  const { memory, files } = await prepareYear(daily);
  const runs = await runRounds(ROUNDS, async () => [await load([...files, memory]), await load(files)]);
  const [remembering, without] = [0, 1].map((i) => computeMedian(runs.map((run) => run[i])));
  return `${(statSync(memory).size / 1e6).toFixed(1)} MB: ${formatSeconds(remembering)} against ${formatSeconds(without)} without`;
}

async function timeWriteBack(daily: number): Promise<string> {
  const { memory, files } = await prepareYear(daily);
  const copy = `${memory}.copy`;
  const runs = await runRounds(ROUNDS, () => {
    copyFileSync(memory, copy);
    return analyze(...files, '--memory', copy);
  });
  return formatSeconds(computeMedian(runs));
}

export function createMemoryBenchmarks(url: string): Record<string, () => Promise<string>> {
  const timeInPage = async (files: string[]): Promise<number> =>
    (await withBrowserPage((page) => timeLoad(page, url, files))).ms;
  return Object.fromEntries(
    ALERTS_A_DAY.flatMap((daily) => [
      [`memory, ${daily} a day, page`, () => compare(daily, timeInPage)],
      [`memory, ${daily} a day, command line`, () => compare(daily, (files) => analyze(...files))],
      [`memory, ${daily} a day, written back`, () => timeWriteBack(daily)],
    ]),
  );
}
