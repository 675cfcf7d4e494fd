// Work that must grow no faster than its input. Each runs in this process at two sizes, on synthetic data, in CPU time.
import { randomLcg } from 'd3';
import { queryInbox } from '../src/engine/queries/inbox';
import { formatAlertCsv, createTestCase } from '../src/testing/engine';
import { formatSeconds } from './measure';

const DAY_IN_MINUTES = 1440;
const formatHostAddress = (host: number): string => `10.${host >> 14}.${(host >> 7) & 127}.${1 + (host & 127)}`;

/** `prepare` gives the work to time. */
async function compareSizes(
  small: number,
  prepare: (size: number) => Promise<() => Promise<unknown>>,
): Promise<string> {
  const times: number[] = [];
  // The first run only warms up.
  for (const size of [small, small, 10 * small]) {
    const work = await prepare(size);
    const before = process.cpuUsage();
    await work();
    const { user, system } = process.cpuUsage(before);
    times.push((user + system) / 1000);
  }
  const [, short, long] = times;
  return `${small}: ${formatSeconds(short)}; ${10 * small}: ${formatSeconds(long)}, ${(long / short).toFixed(1)}×`;
}

async function preparePerHostFiles(count: number) {
  const random = randomLcg(1);
  const files = Array.from({ length: count }, (_, host) =>
    formatAlertCsv(
      Array.from({ length: 2000 }, (_, row) => [
        (DAY_IN_MINUTES * (row + random())) / 2000,
        'Login failed',
        '10.9.0.1',
        formatHostAddress(host),
        'low',
      ]),
    ),
  );
  return () => createTestCase(...files);
}

async function prepareIpv6Subnets(count: number) {
  const networks = Array.from({ length: count }, (_, i) => `2001:db8:${(i + 1).toString(16)}::`);
  const rows = networks.flatMap((network, i) => [`,,${network}/64,zone ${i}`, `host-${i},${network}1,,`]);
  const alerts = formatAlertCsv(networks.map((network, i) => [i, 'Port scan', `${network}1`, `${network}2`]));
  return () => createTestCase(alerts, ['name,ip,subnet,zone', ...rows].join('\n'));
}

async function prepareVerdictOnChain(steps: number) {
  const createHop = (i: number) => [
    i / 10,
    'WannaCry ransomware spreading over SMB',
    formatHostAddress(i),
    formatHostAddress(i + 1),
    'critical',
  ];
  const open = await createTestCase(formatAlertCsv(Array.from({ length: steps }, (_, i) => createHop(i))));
  const [chain] = open.snapshot.analysis.chains;
  if (chain.steps.length < steps) throw new Error(`The chain has only ${chain.steps.length} steps.`);
  const subjects = { items: [open.snapshot.getItemId(chain)] };
  return async () => {
    await open.recordCommand({ type: 'verdict', verdict: 'escalated', subjects }, { by: '', note: '', at: 0 });
    return queryInbox(open.snapshot, { show: 'all', by: '', limit: 50 });
  };
}

export const growthBenchmarks: Record<string, () => Promise<string>> = {
  'growth, per-host files of one day': () => compareSizes(50, preparePerHostFiles),
  'growth, IPv6 subnets': () => compareSizes(500, prepareIpv6Subnets),
  'growth, a verdict on a long chain': () => compareSizes(4000, prepareVerdictOnChain),
};
