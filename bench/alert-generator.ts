// Synthetic alerts for the benchmark: 2,000 hosts and 300 signatures over one week.
import { randomLcg } from 'd3';

const HOSTS = 2000;
const SIGNATURES = 300;
const ROUTINE_SERIES = 20_000;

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

/** So that there are chains to rank and to triage, each file holds some campaigns. */
const CAMPAIGNS = 20;
/** A multiple of the number of types, so that every campaign runs from two workstations over an HMI to a PLC. */
const HOSTS_BETWEEN_CAMPAIGNS = 10 * TYPES.length;
/** The share of a file's rows between two steps, which is about two minutes of its week. */
const STEP_SHARE = 1 / 5000;
/** The hosts are counted from the campaign's first. */
const CAMPAIGN: [signature: string, from: number, to: number][] = [
  ['Credential dumping from LSASS', 0, 0],
  ['Remote service created over SMB', 0, 4],
  ['Windows event log cleared', 4, 4],
  ['EternalBlue exploit', 4, 6],
  ['Ransomware note written', 6, 6],
  ['S7 CPU stop', 6, 7],
];

/**
 * `site`: nine alerts in ten repeat one of 20,000 routine series. `uniform`: signature and ends are all random, so nearly
 * every alert is a burst of its own. `outsiders`: as `site`, with every tenth alert from an address of its own.
 */
export type AlertMix = 'site' | 'uniform' | 'outsiders';

export interface GeneratedAlert {
  alert: {
    timestamp: string;
    signature: string;
    category: string;
    severity: string;
    src_ip: string;
    src_port: number;
    dest_ip: string;
    dest_port: number;
    proto: string;
  };
  row: number;
  rule: number;
  source: number;
}

const formatHostAddress = (host: number): string => `10.${20 + (host >> 10)}.${(host >> 6) & 15}.${10 + (host & 63)}`;

/** What a campaign's step puts in place of a row's own values, if the row is one. */
function plantCampaignStep(row: number, rows: number): Partial<GeneratedAlert['alert']> | undefined {
  const rowsPerCampaign = rows / CAMPAIGNS;
  const step = (row % rowsPerCampaign) / Math.max(1, Math.round(rows * STEP_SHARE));
  if (!Number.isInteger(step) || step >= CAMPAIGN.length) return undefined;
  const [signature, from, to] = CAMPAIGN[step];
  const firstHost = HOSTS_BETWEEN_CAMPAIGNS * Math.floor(row / rowsPerCampaign);
  return {
    signature,
    category: 'Attempted Administrator Privilege Gain',
    severity: 'high',
    src_ip: formatHostAddress(firstHost + from),
    dest_ip: formatHostAddress(firstHost + to),
    dest_port: signature.startsWith('S7') ? 102 : 445,
  };
}

export function* generateAlerts(
  rows: number,
  mix: AlertMix,
  getTime: (row: number) => number,
): Generator<GeneratedAlert> {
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
      ...plantCampaignStep(row, rows),
    };
    yield { alert, row, rule, source };
  }
}

export function generateInventoryLines(): string[] {
  const rows = Array.from(
    { length: HOSTS },
    (_, host) => `host-${host},${formatHostAddress(host)},${TYPES[host % TYPES.length].join()},zone-${host >> 6}\n`,
  );
  return ['name,ip,type,os,purdue_level,zone\n', ...rows];
}
