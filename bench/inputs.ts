// Synthetic alert files for the benchmark: 2,000 hosts, 300 signatures, about 140 bytes a row.
import { createHash } from 'node:crypto';
import { createWriteStream, existsSync, mkdirSync, renameSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { randomLcg } from 'd3';

export const FOLDER = join(tmpdir(), 'greychain-bench');
const [HOSTS, SIGNATURES, HABITS, WEEK] = [2000, 300, 20_000, 7 * 86_400_000];
const START = Date.UTC(2026, 5, 1);

const ACTS = [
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

export interface Shape {
  rows: number;
  /**
   * `jsonl` has the CSV's nine fields; `eve` is Suricata's own nested layout, at twice the size.
   * `entities.csv` adds a user and a SHA-256 to each row.
   */
  format: keyof typeof SPELLINGS;
  /**
   * `site`: nine alerts in ten repeat one of 20,000 habits. `uniform`: signature and ends are all random, so nearly
   * every alert is a burst of its own. `outsiders`: as `site`, with every tenth alert from an address of its own.
   */
  mix: 'site' | 'uniform' | 'outsiders';
}

const addressOf = (host: number): string => `10.${20 + (host >> 10)}.${(host >> 6) & 15}.${10 + (host & 63)}`;

function asEve(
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
      severity: severity === 'low' ? 3 : severity === 'medium' ? 2 : 1,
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

function* alertsOf({ rows, mix }: Omit<Shape, 'format'>, timeOf: (row: number) => number) {
  const random = randomLcg(0.42);
  const below = (count: number): number => Math.floor(random() * count);
  const anything = (): number[] => [below(SIGNATURES), below(HOSTS), below(HOSTS)];
  const habits = Array.from({ length: HABITS }, anything);
  for (let row = 0; row < rows; row++) {
    const isRandom = mix === 'uniform' || row % 10 === 0;
    const [rule, source, target] = isRandom ? anything() : habits[Math.floor(random() ** 3 * HABITS)];
    const outsider = row / 10;
    const step = (row % (rows / CAMPAIGNS)) % 200 === 0 ? CAMPAIGN.at((row % (rows / CAMPAIGNS)) / 200) : undefined;
    const victim = 41 * Math.floor(row / (rows / CAMPAIGNS));
    const alert = {
      timestamp: new Date(timeOf(row)).toISOString(),
      signature: `Sensor rule ${1000 + rule} matched: ${ACTS[rule % ACTS.length]}`,
      category: CLASSES[rule % CLASSES.length],
      severity: SEVERITIES[Math.floor(rule / ACTS.length) % SEVERITIES.length],
      src_ip:
        mix === 'outsiders' && isRandom
          ? `${32 + (outsider >> 16)}.${(outsider >> 8) & 255}.${outsider & 255}.7`
          : addressOf(source),
      src_port: 1024 + below(60_000),
      dest_ip: addressOf(target),
      dest_port: [445, 502, 443, 3389, 22][rule % 5],
      proto: 'TCP',
      ...(step && {
        signature: step[0],
        severity: 'high',
        src_ip: addressOf(victim + step[1]),
        dest_ip: addressOf(victim + step[2]),
      }),
    };
    yield { alert, row, rule, source };
  }
}

/** A site-like mix as JSON, a million at a time, with the times that the clock gives. */
export function* endlessAlerts(clock: () => number): Generator<string> {
  for (;;) for (const { alert } of alertsOf({ rows: 1_000_000, mix: 'site' }, clock)) yield JSON.stringify(alert);
}

type Made = ReturnType<typeof alertsOf> extends Generator<infer T> ? T : never;
const asCsv = ({ alert, row }: Made): string =>
  `${row ? '' : `${Object.keys(alert).join()}\n`}${Object.values(alert).join()}`;

const USERS = 5000;
const hashes = Array.from({ length: 50_000 }, (_, file) => createHash('sha256').update(`${file}`).digest('hex'));

/** A host has its usual user and a rule its usual file. One alert in ten names any. */
function addEntities(made: Made): Made {
  const { alert, row, rule, source } = made;
  const isUsual = row % 10 !== 5;
  const user = `user${isUsual ? source : Math.floor(row / 10) % USERS}`;
  const sha256 = hashes[isUsual ? rule : Math.floor(row / 10) % hashes.length];
  return { ...made, alert: Object.assign({ ...alert }, { user, sha256 }) };
}

const SPELLINGS = {
  csv: asCsv,
  'csv.gz': asCsv,
  'entities.csv': (made: Made) => asCsv(addEntities(made)),
  jsonl: ({ alert }: Made) => JSON.stringify(alert),
  eve: ({ alert, row, rule }: Made) => JSON.stringify(asEve(alert, row, rule)),
  json: ({ alert, row }: Made) => `${row ? ',' : '['}${JSON.stringify(alert)}`,
  cef: ({ alert, rule }: Made) =>
    `CEF:0|Synthetic|Sensor|1|${rule}|${alert.signature}|${alert.severity}|rt=${Date.parse(alert.timestamp)} cat=${alert.category} src=${alert.src_ip} spt=${alert.src_port} dst=${alert.dest_ip} dpt=${alert.dest_port} proto=TCP`,
  'key-value': ({ alert }: Made) =>
    Object.entries(alert)
      .map(([key, value]) => `${key}=${String(value).includes(' ') ? `"${value}"` : value}`)
      .join(' '),
  fast: ({ alert, rule }: Made) =>
    `${alert.timestamp.replace(/(\d+)-(\d+)-(\d+)T(.*)Z/, '$2/$3/$1-$4000')}  [**] [1:${rule}:1] ${alert.signature} [**] [Classification: ${alert.category}] [Priority: ${alert.severity === 'low' ? 3 : alert.severity === 'medium' ? 2 : 1}] {TCP} ${alert.src_ip}:${alert.src_port} -> ${alert.dest_ip}:${alert.dest_port}`,
};

function* lines(shape: Shape): Generator<string> {
  let piece = '';
  for (const made of alertsOf(shape, (at) => START + Math.floor((at * WEEK) / shape.rows))) {
    piece += `${SPELLINGS[shape.format](made)}\n`;
    if (piece.length > 2 ** 20) piece = (yield piece) ?? '';
  }
  yield shape.format === 'json' ? `${piece}]` : piece;
}

export async function written(name: string, pieces: Iterable<string>): Promise<string> {
  const path = join(FOLDER, name);
  if (existsSync(path)) return path;
  mkdirSync(FOLDER, { recursive: true });
  await pipeline([
    Readable.from(pieces),
    ...(name.endsWith('.gz') ? [createGzip()] : []),
    createWriteStream(`${path}.part`),
  ]);
  renameSync(`${path}.part`, path);
  return path;
}

export const alertFile = (shape: Shape): Promise<string> =>
  written(`${shape.mix}-${shape.rows}.${shape.format.replace('eve', 'eve.jsonl')}`, lines(shape));

export function inventoryFile(): Promise<string> {
  const rows = Array.from(
    { length: HOSTS },
    (_, host) => `host-${host},${addressOf(host)},${TYPES[host % 4].join()},zone-${host >> 6}\n`,
  );
  return written('inventory.csv', ['name,ip,type,os,purdue_level,zone\n', ...rows]);
}
