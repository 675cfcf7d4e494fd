// Indicator lists: the time from files to chains, with a list and without it.
import { createHash } from 'node:crypto';
import { devNull } from 'node:os';
import { CLI } from '../e2e/server';
import { writeOnce } from './inputs';
import { withBrowserPage, timeLoad, readPeakMemory, formatSeconds, timeNodeCommand } from './measure';

/** Synthetic. Of ten lines four are addresses, one is a range, two are domains, one is a URL and two are hashes. */
function* listLines(count: number): Generator<string> {
  for (let i = 0; i < count; i++) {
    const kind = i % 10;
    const network = `${11 + (i >>> 16)}.${(i >>> 8) & 255}.${i & 255}`;
    if (kind < 4) yield `${network}.7\n`;
    else if (kind === 4) yield `${network}.0/28\n`;
    else if (kind < 7) yield `host${i}.bad.example\n`;
    else if (kind === 7) yield `http://site${i}.example/gate.php\n`;
    else yield `${createHash('sha256').update(String(i)).digest('hex')}\n`;
  }
}

export function createIndicatorBenchmarks(url: string, ensureAlerts: (rows: number) => Promise<string[]>) {
  const timeCommand = (files: string[]): number =>
    timeNodeCommand([CLI, 'analyze', ...files, '--format', 'stix', '--out', devNull]);

  async function search(listSize: number, rows: number): Promise<string> {
    const alerts = await ensureAlerts(rows);
    const files = [...alerts, await writeOnce(`indicators-${listSize}.txt`, listLines(listSize))];
    const withoutList = await withBrowserPage((page) => timeLoad(page, url, alerts));
    const { ms, longestTask, memory } = await withBrowserPage(async (page) => ({
      ...(await timeLoad(page, url, files)),
      memory: await readPeakMemory(page),
    }));
    return [
      `page ${formatSeconds(ms)} (${formatSeconds(withoutList.ms)} without the list)`,
      `peak ${memory}, longest task ${longestTask || 'under 50'} ms`,
      `command line ${formatSeconds(timeCommand(files))} (${formatSeconds(timeCommand(alerts))})`,
    ].join('; ');
  }
  return {
    'indicators, 10k on 10k alerts': () => search(10_000, 10_000),
    'indicators, 10k on 1M alerts': () => search(10_000, 1_000_000),
    'indicators, 1M on 1M alerts': () => search(1_000_000, 1_000_000),
  };
}
