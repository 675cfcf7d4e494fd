// Work that must grow no faster than its input. Each runs in this process at two sizes, on synthetic data, in CPU time.
import { randomLcg } from 'd3';
import { inbox } from '../src/engine/queries/inbox';
import { alertTable, caseOf } from '../src/testing/engine';
import { seconds } from './measure';

const DAY_IN_MINUTES = 1440;
const addressOf = (host: number): string => `10.${host >> 14}.${(host >> 7) & 127}.${1 + (host & 127)}`;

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
  return `${small}: ${seconds(short)}; ${10 * small}: ${seconds(long)}, ${(long / short).toFixed(1)}×`;
}

async function perHostFiles(count: number) {
  const random = randomLcg(1);
  const files = Array.from({ length: count }, (_, host) =>
    alertTable(
      Array.from({ length: 2000 }, (_, row) => [
        (DAY_IN_MINUTES * (row + random())) / 2000,
        'Login failed',
        '10.9.0.1',
        addressOf(host),
        'low',
      ]),
    ),
  );
  return () => caseOf(...files);
}

async function ipv6Subnets(count: number) {
  const networks = Array.from({ length: count }, (_, i) => `2001:db8:${(i + 1).toString(16)}::`);
  const rows = networks.flatMap((network, i) => [`,,${network}/64,zone ${i}`, `host-${i},${network}1,,`]);
  const alerts = alertTable(networks.map((network, i) => [i, 'Port scan', `${network}1`, `${network}2`]));
  return () => caseOf(alerts, ['name,ip,subnet,zone', ...rows].join('\n'));
}

async function verdictOnChain(steps: number) {
  const hop = (i: number) => [
    i / 10,
    'WannaCry ransomware spreading over SMB',
    addressOf(i),
    addressOf(i + 1),
    'critical',
  ];
  const open = await caseOf(alertTable(Array.from({ length: steps }, (_, i) => hop(i))));
  const [chain] = open.picture.analysis.chains;
  if (chain.steps.length < steps) throw new Error(`The chain has only ${chain.steps.length} steps.`);
  const subjects = { stories: [open.picture.storyIdOf(chain)] };
  return async () => {
    await open.record({ type: 'verdict', verdict: 'escalated', subjects }, { by: '', note: '', at: 0 });
    return inbox(open.picture, { show: 'all', by: '', limit: 50 });
  };
}

export const growthBenchmarks: Record<string, () => Promise<string>> = {
  'growth, per-host files of one day': () => compareSizes(50, perHostFiles),
  'growth, IPv6 subnets': () => compareSizes(500, ipv6Subnets),
  'growth, a verdict on a long chain': () => compareSizes(4000, verdictOnChain),
};
