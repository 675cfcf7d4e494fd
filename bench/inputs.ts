// Synthetic alert files for the benchmark: 2,000 hosts, 300 signatures, about 140 bytes a row.
import { createHash } from 'node:crypto';
import { createWriteStream, existsSync, mkdirSync, renameSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { randomLcg } from 'd3';

export const BENCH_FOLDER = join(tmpdir(), 'greychain-bench');
const HOSTS = 2000;
const SIGNATURES = 300;
const ROUTINE_SERIES = 20_000;
const WEEK = 7 * 86_400_000;
const START = Date.UTC(2026, 5, 1);

const ACTIVITIES = [
  'port scan',
  'SMB exploit attempt',
  'Modbus write request',
  'TLS invalid record',
  'failed login',
  'encoded PowerShell',
  'beacon interval',
  'outdated user agent',
  'RDP session',
  'odd packet length',
];
const CLASSES = ['Misc activity', 'Potentially Bad Traffic', 'Generic Protocol Command Decode'];
const SEVERITIES = ['low', 'low', 'medium', 'high', 'critical'];
const TYPES = [
  ['workstation', 'Windows 11', 4],
  ['server', 'Debian 12', 4],
  ['hmi', 'Windows 10', 2],
  ['plc', 'firmware', 1],
] as const;

/** So that there are chains to rank and to triage, each file holds some campaigns of these steps between these hosts. */
const CAMPAIGNS = 20;
const CAMPAIGN: [signature: string, from: number, to: number][] = [
  ['Credential dumping from LSASS', 0, 0],
  ['Remote service created over SMB', 0, 4],
  ['Windows event log cleared', 4, 4],
  ['EternalBlue exploit', 4, 6],
  ['Ransomware note written', 6, 6],
  ['S7 CPU stop', 6, 7],
];

export interface AlertFileShape {
  rows: number;
  /**
   * `jsonl` has the CSV's nine fields; `eve` is Suricata's own nested layout, at twice the size.
   * `entities.csv` adds a user and a SHA-256 to each row.
   */
  format: keyof typeof FORMATTERS;
  /**
   * `site`: nine alerts in ten repeat one of 20,000 routine series. `uniform`: signature and ends are all random, so nearly
   * every alert is a burst of its own. `outsiders`: as `site`, with every tenth alert from an address of its own.
   */
  mix: 'site' | 'uniform' | 'outsiders';
}

const formatHostAddress = (host: number): string => `10.${20 + (host >> 10)}.${(host >> 6) & 15}.${10 + (host & 63)}`;

const toPriority = (severity: string | number): number => ({ low: 3, medium: 2 })[severity] ?? 1;

function toEve(
  { signature, category, severity, ...packet }: Record<string, string | number>,
  row: number,
  rule: number,
): object {
  return {
    ...packet,
    flow_id: 1e15 + 7919 * row,
    in_iface: 'eth1',
    event_type: 'alert',
    alert: {
      action: 'allowed',
      gid: 1,
      signature_id: 2_000_000 + rule,
      rev: 3,
      signature,
      category,
      severity: toPriority(severity),
    },
    flow: {
      pkts_toserver: 1 + (row % 9),
      pkts_toclient: row % 7,
      bytes_toserver: 74 + (row % 900),
      bytes_toclient: row % 1400,
      start: packet.timestamp,
    },
  };
}

function* generateAlerts({ rows, mix }: Omit<AlertFileShape, 'format'>, getTime: (row: number) => number) {
  const random = randomLcg(0.42);
  const randomBelow = (count: number): number => Math.floor(random() * count);
  const randomSeries = (): number[] => [randomBelow(SIGNATURES), randomBelow(HOSTS), randomBelow(HOSTS)];
  const routineSeries = Array.from({ length: ROUTINE_SERIES }, randomSeries);
  for (let row = 0; row < rows; row++) {
    const isRandom = mix === 'uniform' || row % 10 === 0;
    const [rule, source, target] = isRandom
      ? randomSeries()
      : routineSeries[Math.floor(random() ** 3 * ROUTINE_SERIES)];
    const outsider = row / 10;
    const step = (row % (rows / CAMPAIGNS)) % 200 === 0 ? CAMPAIGN.at((row % (rows / CAMPAIGNS)) / 200) : undefined;
    const victim = 41 * Math.floor(row / (rows / CAMPAIGNS));
    const alert = {
      timestamp: new Date(getTime(row)).toISOString(),
      signature: `Sensor rule ${1000 + rule} matched: ${ACTIVITIES[rule % ACTIVITIES.length]}`,
      category: CLASSES[rule % CLASSES.length],
      severity: SEVERITIES[Math.floor(rule / ACTIVITIES.length) % SEVERITIES.length],
      src_ip:
        mix === 'outsiders' && isRandom
          ? `${32 + (outsider >> 16)}.${(outsider >> 8) & 255}.${outsider & 255}.7`
          : formatHostAddress(source),
      src_port: 1024 + randomBelow(60_000),
      dest_ip: formatHostAddress(target),
      dest_port: [445, 502, 443, 3389, 22][rule % 5],
      proto: 'TCP',
      ...(step && {
        signature: step[0],
        severity: 'high',
        src_ip: formatHostAddress(victim + step[1]),
        dest_ip: formatHostAddress(victim + step[2]),
      }),
    };
    yield { alert, row, rule, source };
  }
}

/** A site-like mix as JSON, a million at a time, with the times that the clock gives. */
export function* generateEndlessAlerts(clock: () => number): Generator<string> {
  for (;;) for (const { alert } of generateAlerts({ rows: 1_000_000, mix: 'site' }, clock)) yield JSON.stringify(alert);
}

type GeneratedAlert = ReturnType<typeof generateAlerts> extends Generator<infer T> ? T : never;
const toCsvLine = ({ alert, row }: GeneratedAlert): string =>
  `${row ? '' : `${Object.keys(alert).join()}\n`}${Object.values(alert).join()}`;

const USERS = 5000;
const hashes = Array.from({ length: 50_000 }, (_, file) => createHash('sha256').update(`${file}`).digest('hex'));

/** A host has its usual user and a rule its usual file. One alert in ten names any. */
function addEntities(generated: GeneratedAlert): GeneratedAlert {
  const { alert, row, rule, source } = generated;
  const isUsual = row % 10 !== 5;
  const user = `user${isUsual ? source : Math.floor(row / 10) % USERS}`;
  const sha256 = hashes[isUsual ? rule : Math.floor(row / 10) % hashes.length];
  return { ...generated, alert: Object.assign({ ...alert }, { user, sha256 }) };
}

const FORMATTERS = {
  csv: toCsvLine,
  'csv.gz': toCsvLine,
  'entities.csv': (generated: GeneratedAlert) => toCsvLine(addEntities(generated)),
  jsonl: ({ alert }: GeneratedAlert) => JSON.stringify(alert),
  eve: ({ alert, row, rule }: GeneratedAlert) => JSON.stringify(toEve(alert, row, rule)),
  json: ({ alert, row }: GeneratedAlert) => `${row ? ',' : '['}${JSON.stringify(alert)}`,
  cef: ({ alert, rule }: GeneratedAlert) =>
    `CEF:0|Synthetic|Sensor|1|${rule}|${alert.signature}|${alert.severity}|rt=${Date.parse(alert.timestamp)} cat=${alert.category} src=${alert.src_ip} spt=${alert.src_port} dst=${alert.dest_ip} dpt=${alert.dest_port} proto=TCP`,
  'key-value': ({ alert }: GeneratedAlert) =>
    Object.entries(alert)
      .map(([key, value]) => `${key}=${String(value).includes(' ') ? `"${value}"` : value}`)
      .join(' '),
  fast: ({ alert, rule }: GeneratedAlert) =>
    `${alert.timestamp.replace(/(\d+)-(\d+)-(\d+)T(.*)Z/, '$2/$3/$1-$4000')}  [**] [1:${rule}:1] ${alert.signature} [**] [Classification: ${alert.category}] [Priority: ${toPriority(alert.severity)}] {TCP} ${alert.src_ip}:${alert.src_port} -> ${alert.dest_ip}:${alert.dest_port}`,
};

function* generateChunks(shape: AlertFileShape): Generator<string> {
  let chunk = '';
  for (const generated of generateAlerts(shape, (at) => START + Math.floor((at * WEEK) / shape.rows))) {
    chunk += `${FORMATTERS[shape.format](generated)}\n`;
    if (chunk.length > 2 ** 20) chunk = (yield chunk) ?? '';
  }
  yield shape.format === 'json' ? `${chunk}]` : chunk;
}

export async function writeOnce(name: string, chunks: Iterable<string>): Promise<string> {
  const path = join(BENCH_FOLDER, name);
  if (existsSync(path)) return path;
  mkdirSync(BENCH_FOLDER, { recursive: true });
  await pipeline([
    Readable.from(chunks),
    ...(name.endsWith('.gz') ? [createGzip()] : []),
    createWriteStream(`${path}.part`),
  ]);
  renameSync(`${path}.part`, path);
  return path;
}

export const ensureAlertFile = (shape: AlertFileShape): Promise<string> =>
  writeOnce(`${shape.mix}-${shape.rows}.${shape.format.replace('eve', 'eve.jsonl')}`, generateChunks(shape));

export function ensureInventoryFile(): Promise<string> {
  const rows = Array.from(
    { length: HOSTS },
    (_, host) => `host-${host},${formatHostAddress(host)},${TYPES[host % 4].join()},zone-${host >> 6}\n`,
  );
  return writeOnce('inventory.csv', ['name,ip,type,os,purdue_level,zone\n', ...rows]);
}
