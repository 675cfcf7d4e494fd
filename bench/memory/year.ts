// A year of synthetic alerts from 2,000 devices, through `--memory` a month at a time, and what that adds to a load.
import { copyFileSync, existsSync, renameSync, rmSync, statSync } from 'node:fs';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { CLI } from '../../e2e/server';
import { DAY } from '../../src/model/time';
import { generateEndlessAlerts, BENCH_FOLDER, ensureInventoryFile, writeOnce } from '../inputs';
import { withBrowserPage, timeLoad, computeMedian, runRounds, formatSeconds, timeNodeCommand } from '../measure';

/** The last fills the memory to its limits. */
const ALERTS_A_DAY = [500, 5_000, 30_000];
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
        'csv',
      );
    }
    await writeOnce(nextDay, takeDays(1));
    renameSync(`${memory}.part`, memory);
  }
  return { memory, files: [join(BENCH_FOLDER, nextDay), inventory] };
}

type TimeLoad = (files: string[], memory?: string) => Promise<number> | number;

async function compare(daily: number, time: TimeLoad): Promise<string> {
  const { memory, files } = await prepareYear(daily);
  const runs = await runRounds(ROUNDS, async () => ({
    withMemory: await time(files, memory),
    without: await time(files),
  }));
  const withMemory = computeMedian(runs.map((run) => run.withMemory));
  const without = computeMedian(runs.map((run) => run.without));
  return `${(statSync(memory).size / 1e6).toFixed(1)} MB: ${formatSeconds(withMemory)} against ${formatSeconds(without)} without`;
}

const addMemory = (files: string[], memory?: string): string[] => (memory ? [...files, memory] : files);

function timeWriteBack(files: string[], memory?: string): number {
  if (!memory) return analyze(...files);
  copyFileSync(memory, `${memory}.copy`);
  return analyze(...files, '--memory', `${memory}.copy`);
}

export function createMemoryBenchmarks(url: string): Record<string, () => Promise<string>> {
  const timeInPage: TimeLoad = async (files, memory) =>
    (await withBrowserPage((page) => timeLoad(page, url, addMemory(files, memory)))).ms;
  return Object.fromEntries(
    ALERTS_A_DAY.flatMap((daily) => [
      [`memory, ${daily} a day, page`, () => compare(daily, timeInPage)],
      [
        `memory, ${daily} a day, command line`,
        () => compare(daily, (files, memory) => analyze(...addMemory(files, memory))),
      ],
      [`memory, ${daily} a day, written back`, () => compare(daily, timeWriteBack)],
    ]),
  );
}
